{{- define "shop.containers" -}}
containers:
- {name: main, image: example.com/shop}
{{- end }}

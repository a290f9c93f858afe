# The default target builds from source. `make image` uses the target "prebuilt", which pulls nothing.
ARG GO_IMAGE=golang:1.26

FROM scratch AS base
# kustomize and kpt run functions with --user nobody, a name that the image has to define.
COPY tools/image/passwd /etc/passwd
USER 65534:65534
ENTRYPOINT ["/set-scheduling"]

FROM base AS prebuilt
COPY bin/set-scheduling /set-scheduling

FROM --platform=$BUILDPLATFORM $GO_IMAGE AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY *.go ./
COPY fn fn
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags '-s -w' -o /set-scheduling .

FROM base
COPY --from=build /set-scheduling /set-scheduling

package policy

// chartComponent is one pod of a chart.
type chartComponent struct{ chart, name string }

// formerNames are those by which stored configs know some pods of the built-in charts.
var formerNames = map[chartComponent]string{
	{"cilium", "clustermesh-apiserver-tls-cronjob"}:  "clustermesh-apiserver-tls-cronjob-cronjob",
	{"cilium", "standalone-dns-proxy"}:               "standalone-dns-proxy-daemonset",
	{"kube-prometheus-stack", "admission-create"}:    "kube-promethe-admission-create",
	{"kube-prometheus-stack", "admission-patch"}:     "kube-promethe-admission-patch",
	{"kube-prometheus-stack", "alertmanager"}:        "kube-promethe-alertmanager",
	{"kube-prometheus-stack", "operator"}:            "kube-promethe-operator",
	{"kube-prometheus-stack", "operator-webhook"}:    "kube-promethe-operator-webhook",
	{"kube-prometheus-stack", "prometheus"}:          "kube-promethe-prometheus",
	{"kube-prometheus-stack", "thanos-ruler"}:        "kube-prometh-thanos-ruler",
	{"kyverno", "reports-server"}:                    "reports-server-deployment",
	{"kyverno", "reports-server-postgresql-backup"}:  "reports-server-postgresql-backup-cronjob",
	{"kyverno", "reports-server-postgresql-primary"}: "reports-server-postgresql-primary-statefulset",
	{"kyverno", "reports-server-postgresql-read"}:    "reports-server-postgresql-read-statefulset",
	{"velero", "label-namespace"}:                    "label-namespace-labelnamespace",
}

func (s *Selector) matchComponent(subject *Subject) Verdict {
	verdict := s.Component.match(subject.Component)
	if verdict == Yes {
		return Yes
	}
	if former, isRenamed := formerNames[chartComponent{subject.Chart, subject.Component}]; isRenamed {
		return s.Component.match(former)
	}
	return verdict
}

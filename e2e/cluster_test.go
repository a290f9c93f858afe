//go:build e2e

package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patience only ends a test that would otherwise hang.
const patience = 5 * time.Minute

const kubeconfig = `apiVersion: v1
kind: Config
current-context: e2e
clusters: [{name: e2e, cluster: {server: %q, certificate-authority: certs/apiserver.crt}}]
users: [{name: e2e, user: {token: %q}}]
contexts: [{name: e2e, context: {cluster: e2e, user: e2e}}]
`

// cluster is a control plane on loopback that lasts as long as its test. It has no kubelet: a Node
// object is enough for the scheduler to bind pods to.
type cluster struct {
	dir, url, token string
	client          *http.Client
	// exited receives the log of each program that ends.
	exited chan string
}

// startCluster turns off the admission plugins that wait for controllers which do not run here, or look up
// classes that a config cannot know of. A test that makes such classes names the plugins to keep.
func startCluster(t testing.TB, keptPlugins ...string) *cluster {
	t.Helper()
	disabled := slices.DeleteFunc([]string{"ServiceAccount", "TaintNodesByCondition", "Priority", "RuntimeClass"},
		func(plugin string) bool { return slices.Contains(keptPlugins, plugin) })
	ports := freePorts(t, 3)
	etcd, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	c := &cluster{dir: t.TempDir(), url: "https://127.0.0.1:" + ports[2], token: rand.Text(), exited: make(chan string, 4)}

	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"accounts.key": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
		"tokens.csv":   c.token + ",e2e,e2e,system:masters\n",
		"kubeconfig":   fmt.Sprintf(kubeconfig, c.url, c.token),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o600))
	}

	c.start(t, "etcd", "--data-dir=etcd",
		"--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	c.start(t, "kube-apiserver", "--etcd-servers="+etcd, "--cert-dir=certs",
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port="+ports[2],
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/16",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC",
		"--service-account-issuer="+c.url, "--service-account-key-file=accounts.key", "--service-account-signing-key-file=accounts.key",
		"--feature-gates=MutatingAdmissionPolicy=true", "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
		"--disable-admission-plugins="+strings.Join(disabled, ","))

	c.waitFor(t, "the API server", func() error {
		if err := c.trustCertificate(); err != nil {
			return err
		}
		_, err := c.request(http.MethodGet, "/api/v1/namespaces/default", "")
		return err
	})
	return c
}

func (c *cluster) startScheduler(t testing.TB) {
	t.Helper()
	c.start(t, "kube-scheduler", "--kubeconfig=kubeconfig", "--secure-port=0", "--leader-elect=false",
		"--kube-api-qps=1000", "--kube-api-burst=1000")
}

func (c *cluster) kubeconfigVariable() string {
	return "KUBECONFIG=" + filepath.Join(c.dir, "kubeconfig")
}

func freePorts(t testing.TB, count int) []string {
	t.Helper()
	var ports []string
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		require.NoError(t, err)
		// Held until all are chosen, so that they differ.
		defer func() { assert.NoError(t, listener.Close()) }()
		_, port, err := net.SplitHostPort(listener.Addr().String())
		require.NoError(t, err)
		ports = append(ports, port)
	}
	return ports
}

func (c *cluster) start(t testing.TB, program string, args ...string) {
	t.Helper()
	var log strings.Builder
	tools := os.Getenv("E2E_TOOLS")
	require.NotEmpty(t, tools, "E2E_TOOLS is not set: run these tests with make e2e")
	// The test's context kills the program before the clean-up runs.
	cmd := exec.CommandContext(t.Context(), filepath.Join(tools, "hosts/bin", program), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, &log, &log
	// The API server makes much garbage as it compiles and runs policies.
	cmd.Env = append(os.Environ(), "GOGC=200")
	require.NoError(t, cmd.Start())
	done := make(chan struct{})
	go func() {
		defer close(done)
		err := cmd.Wait()
		c.exited <- fmt.Sprintf("%s ended: %v\n%s", program, err, &log)
	}()
	t.Cleanup(func() { <-done })
}

// waitFor calls ready until it returns no error.
func (c *cluster) waitFor(t testing.TB, what string, ready func() error) {
	t.Helper()
	deadline := time.After(patience)
	for err := ready(); err != nil; err = ready() {
		select {
		case log := <-c.exited:
			t.Fatalf("waiting for %s: %s", what, log)
		case <-deadline:
			t.Fatalf("waiting for %s: %v", what, err)
		case <-time.After(500 * time.Millisecond):
		}
	}
}

// trustCertificate makes a client for the certificate that the API server writes as it starts.
func (c *cluster) trustCertificate() error {
	certificate, err := os.ReadFile(filepath.Join(c.dir, "certs/apiserver.crt"))
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	c.client = &http.Client{Timeout: time.Minute, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	return nil
}

// refusal is an answer other than success.
type refusal struct {
	status int
	body   string
}

func (r refusal) Error() string { return fmt.Sprintf("status %d: %s", r.status, r.body) }

func (c *cluster) request(method, path, body string) (string, error) {
	request, err := http.NewRequest(method, c.url+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	}
	response, err := c.client.Do(request)
	if err != nil {
		return "", err
	}
	answer, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return "", err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return "", refusal{response.StatusCode, string(answer)}
	}
	return string(answer), nil
}

func (c *cluster) create(t testing.TB, path, object string) {
	t.Helper()
	_, err := c.request(http.MethodPost, path, object)
	require.NoError(t, err, object)
}

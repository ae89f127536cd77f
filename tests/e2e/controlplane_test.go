package e2e

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// controlPlane is etcd, kube-apiserver and kube-controller-manager on loopback.
type controlPlane struct {
	dir       string
	processes []*exec.Cmd
	cancel    context.CancelFunc

	config *rest.Config
	api    kubernetes.Interface
	client client.Client
	nodes  *nodes
}

func freePorts(n int) (ports []any, err error) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}

func (c *controlPlane) start() error {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	if err := errors.Join(
		c.writeCredentials(ports[2].(int)),
		c.launch(fmt.Sprintf(
			`etcd --data-dir etcd --unsafe-no-fsync --listen-client-urls http://127.0.0.1:%[1]d
			--advertise-client-urls http://127.0.0.1:%[1]d
			--listen-peer-urls http://127.0.0.1:%[2]d --initial-advertise-peer-urls http://127.0.0.1:%[2]d
			--initial-cluster default=http://127.0.0.1:%[2]d`, ports...)),
		c.launch(fmt.Sprintf(
			`kube-apiserver --etcd-servers http://127.0.0.1:%[1]d --secure-port %[3]d --bind-address 127.0.0.1
			--advertise-address 127.0.0.1
			--cert-dir certs --endpoint-reconciler-type none --token-auth-file tokens.csv
			--authorization-mode RBAC --allow-privileged
			--service-cluster-ip-range 10.96.0.0/16 --service-account-issuer https://127.0.0.1
			--service-account-key-file accounts.key --service-account-signing-key-file accounts.key`, ports...)),
	); err != nil {
		return err
	}
	var ctx context.Context
	ctx, c.cancel = context.WithCancel(context.Background())
	if !poll(func() bool { return c.connect(ctx) == nil }) {
		logs, _ := os.ReadFile(filepath.Join(c.dir, "kube-apiserver.log"))
		return fmt.Errorf("the API server did not come up: %w\n%s", c.connect(ctx), logs)
	}
	// Nothing renews the nodes' leases, so their lifecycle controller is off.
	if err := c.launch(
		`kube-controller-manager --kubeconfig kubeconfig --secure-port 0 --leader-elect=false
		--kube-api-qps 1000 --kube-api-burst 1000
		--controllers *,-nodelifecycle --pvclaimbinder-sync-period 1s
		--service-account-private-key-file accounts.key`); err != nil {
		return err
	}
	c.nodes, err = startNodes(ctx, c.api)
	return err
}

func (c *controlPlane) writeCredentials(port int) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	der, err := x509.MarshalECPrivateKey(key)
	token := rand.Text()
	for name, text := range map[string]string{
		"accounts.key": string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der})),
		"tokens.csv":   token + ",admin,admin,system:masters\n",
		"kubeconfig": fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: test
users: [{name: test, user: {token: %s}}]
contexts: [{name: test, context: {cluster: test, user: test}}]
clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: certs/apiserver.crt}}]`,
			token, port),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o600))
	}
	return errors.Join(err, os.Setenv("KUBECONFIG", filepath.Join(c.dir, "kubeconfig")),
		os.Setenv("KUBECACHEDIR", filepath.Join(c.dir, "cache")))
}

func (c *controlPlane) connect(ctx context.Context) (err error) {
	c.config, err = clientcmd.BuildConfigFromFlags("", filepath.Join(c.dir, "kubeconfig"))
	if err != nil {
		return err
	}
	c.config.QPS = -1
	c.config.WarningHandler = rest.NoWarnings{}
	c.api, err = kubernetes.NewForConfig(c.config)
	if err != nil {
		return err
	}
	err = c.api.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	if err != nil {
		return err
	}
	c.client, err = client.New(c.config, client.Options{})
	return err
}

func (c *controlPlane) launch(line string) error {
	args := strings.Fields(line)
	logs, err := os.Create(filepath.Join(c.dir, filepath.Base(args[0])+".log"))
	if err != nil {
		return err
	}
	defer logs.Close()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = c.dir
	cmd.Stdout = logs
	cmd.Stderr = logs
	err = cmd.Start()
	if err == nil {
		c.processes = append(c.processes, cmd)
	}
	return err
}

func (c *controlPlane) stop() {
	if c.cancel != nil {
		c.cancel()
	}
	for _, cmd := range slices.Backward(c.processes) {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
}

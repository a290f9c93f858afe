package fn_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	sdk "github.com/kptdev/krm-functions-sdk/go/fn"
	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/setscheduling/set-scheduling/fn"
)

func ExampleTransform() {
	config := `
apiVersion: set-scheduling.fn/v1
kind: SetScheduling
metadata: {name: platform}
spec:
  nodeSelector: {pool: general}
`
	manifests := `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  nodeSelector:
    pool: legacy   # ask the platform team
`
	output, findings, err := fn.Transform([]byte(manifests), []byte(config))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(output))
	for _, f := range findings {
		if f.Severity == fn.Warning {
			fmt.Println(f.Code, f.Resource.Name)
		}
	}
	// Output:
	// apiVersion: v1
	// kind: Pod
	// metadata:
	//   name: web
	// spec:
	//   nodeSelector:
	//     pool: general   # ask the platform team
	// overridden web
}

func ExampleProcessor() {
	list, err := sdk.ParseResourceList([]byte(`
apiVersion: config.kubernetes.io/v1
kind: ResourceList
functionConfig:
  apiVersion: v1
  kind: ConfigMap
  data:
    priorityClassName: low
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web
  spec:
    hostname: web
`))
	if err != nil {
		log.Fatal(err)
	}
	ok, err := fn.Processor().Process(list)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(list.Items[0])
	fmt.Println(ok, list.Results[0].Tags["code"])
	// Output:
	// apiVersion: v1
	// kind: Pod
	// metadata:
	//   name: web
	// spec:
	//   hostname: web
	//   priorityClassName: low
	// true changed
}

func ExampleFilter() {
	manifests := `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  nodeSelector:
    nodename: caas_worker1
`
	err := kio.Pipeline{
		Inputs:  []kio.Reader{&kio.ByteReader{Reader: strings.NewReader(manifests)}},
		Filters: []kio.Filter{fn.Filter{Report: func(f fn.Finding) { fmt.Println(f.Code, f.Resource.Name) }}},
		Outputs: []kio.Writer{kio.ByteWriter{Writer: os.Stdout}},
	}.Execute()
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// migrated web
	// apiVersion: v1
	// kind: Pod
	// metadata:
	//   name: web
	// spec:
	//   nodeSelector:
	//     nodetype: caas_worker
}

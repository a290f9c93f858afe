package fn

import (
	"encoding/json"
	"fmt"

	sdk "github.com/kptdev/krm-functions-sdk/go/fn"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/function"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
)

// Processor returns the function for the kpt functions SDK. It applies the list's FunctionConfig to
// its Items in place, and appends the findings to its Results, each with its code in the tag "code".
// If one is an [Error], it reports failure and changes no item.
func Processor() sdk.ResourceListProcessor {
	// The SDK's AsMain and Run reject any other type that has a Process method.
	return sdk.ResourceListProcessorFunc(process)
}

func process(list *sdk.ResourceList) (bool, error) {
	var config []byte
	if node := nodeOf(list.FunctionConfig); !node.IsNilOrEmpty() {
		document, err := serialize(node.YNode())
		if err != nil {
			return false, fmt.Errorf("functionConfig: %w", err)
		}
		config = document.data
	}
	items := lists.Map(list.Items, nodeOf)
	findings, err := editItems(items, config)
	for _, f := range findings {
		var result sdk.Result
		if err := json.Unmarshal([]byte(function.Result(f, configName, true)), &result); err != nil {
			return false, fmt.Errorf("the result %q: %w", f, err)
		}
		list.Results = append(list.Results, &result)
	}
	return err == nil && finding.ExitCode(findings, false) == finding.ExitDone, err
}

// nodeOf returns the object's own node, which the SDK gives out only by emptying the object.
// So it is a shallow copy that is emptied.
func nodeOf(object *sdk.KubeObject) *yaml.RNode {
	if object == nil || *object == (sdk.KubeObject{}) {
		return nil
	}
	shallow := *object
	return shallow.MoveToResourceNode()
}

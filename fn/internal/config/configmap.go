package config

import (
	"strconv"

	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// configMap is the config that a host makes of key=value arguments.
type configMap struct {
	APIVersion string         `json:"apiVersion"`
	Kind       string         `json:"kind"`
	Metadata   *yamltree.Node `json:"metadata"`
	Immutable  bool           `json:"immutable"`
	Data       struct {
		NodeSelector      string `json:"nodeSelector"`
		Tolerations       string `json:"tolerations"`
		PriorityClassName string `json:"priorityClassName"`
		SchedulerName     string `json:"schedulerName"`
		RuntimeClassName  string `json:"runtimeClassName"`
		OnConflict        string `json:"onConflict"`
		Migrate           string `json:"migrate"`
		Accept            string `json:"accept"`
		// These are booleans or strings, as hosts differ in whether they quote them.
		KeepNodename *yamltree.Node `json:"keepNodename"`
		EitherLabel  *yamltree.Node `json:"eitherLabel"`
	} `json:"data"`
}

func readConfigMap(root cursor) api.Spec {
	checkVersion(root, "v1")
	var resource configMap
	root.decode(&resource, decode.Strict)

	at := root.child("data")
	data := resource.Data
	settings := shorthand{
		nodeSelector:  setting{at.child("nodeSelector"), data.NodeSelector},
		tolerations:   setting{at.child("tolerations"), data.Tolerations},
		presets:       setting{at.child("migrate"), data.Migrate},
		priorityClass: setting{at.child("priorityClassName"), data.PriorityClassName},
		scheduler:     setting{at.child("schedulerName"), data.SchedulerName},
		runtimeClass:  setting{at.child("runtimeClassName"), data.RuntimeClassName},
		onConflict:    setting{at.child("onConflict"), data.OnConflict},
		keepNodename:  readSwitch(at.child("keepNodename"), data.KeepNodename),
		eitherLabel:   readSwitch(at.child("eitherLabel"), data.EitherLabel),
		accept:        setting{at.child("accept"), data.Accept},
	}
	var spec api.Spec
	settings.addTo(&spec)
	spec.NodeSelector = parseNodeSelector(settings.nodeSelector)
	return spec
}

func readSwitch(at cursor, node *yamltree.Node) bool {
	if node == nil || node.Type() == yamltree.Boolean {
		return node.Bool()
	}
	on, err := strconv.ParseBool(node.Text())
	if err != nil {
		at.fault(`must be "true" or "false"`)
	}
	return on
}

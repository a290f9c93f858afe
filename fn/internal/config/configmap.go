package config

import (
	"slices"
	"strconv"

	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// readConfigMap reads the config that a host makes of key=value arguments.
func readConfigMap(root cursor) api.Spec {
	checkVersion(root, "v1")
	var resource struct {
		APIVersion string                    `json:"apiVersion"`
		Kind       string                    `json:"kind"`
		Metadata   *yamltree.Node            `json:"metadata"`
		Immutable  bool                      `json:"immutable"`
		Data       map[string]*yamltree.Node `json:"data"`
	}
	root.Decode(&resource, decode.Strict)

	var known []string
	key := func(name string) cursor {
		known = append(known, name)
		return root.Child("data", name)
	}
	var settings shorthand
	settings.nodeSelector = readSetting(key("nodeSelector"))
	settings.tolerations = readSetting(key("tolerations"))
	for i, name := range NameFlags {
		settings.names[i] = readSetting(key(name.Field.Key()))
	}
	settings.onConflict = readSetting(key("onConflict"))
	settings.presets = readSetting(key("migrate"))
	settings.accept = readSetting(key("accept"))
	settings.keepNodename = readSwitch(key("keepNodename"))
	settings.eitherLabel = readSwitch(key("eitherLabel"))
	for _, name := range sortedKeys(resource.Data) {
		if !slices.Contains(known, name) {
			root.Child("data", name).Fault("unknown field; %s", decode.Suggest(name, known))
		}
	}

	var spec api.Spec
	settings.addTo(&spec)
	spec.NodeSelector = parseNodeSelector(settings.nodeSelector)
	return spec
}

func readSetting(at cursor) setting {
	read := setting{at: at}
	at.Decode(&read.text, decode.Strict)
	return read
}

// readSwitch takes a boolean or a string, as hosts differ in whether they quote it.
func readSwitch(at cursor) bool {
	node := at.Node()
	if node.IsNull() || node.Type() == yamltree.Boolean {
		return node.Bool()
	}
	on, err := strconv.ParseBool(node.Text())
	if err != nil {
		at.Fault(`must be "true" or "false"`)
	}
	return on
}

package probe

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// maxWaysOn limits the settings under which one pod is described, as each costs many renderings.
const maxWaysOn = 3

// situation is one setting of the chart's switches: the user's values, or those with some switches turned.
type situation struct {
	own *yamltree.Node
	// changed are the switches by which they differ from the user's.
	changed []yamltree.Path
}

// turn returns a situation with one switch at another setting.
func (p *prober) turn(from situation, path yamltree.Path, setting *yamltree.Node) situation {
	if yamltree.Equal(setting, p.defaults.At(path)) && !slices.ContainsFunc(path, isIndex) {
		return situation{own: from.own.Prune(path, 0), changed: from.changed}
	}
	return situation{own: p.set(from.own, path, setting), changed: append(slices.Clip(from.changed), path)}
}

func (p *prober) valuesIn(at situation) *yamltree.Node {
	return chart.Coalesce(p.defaults, at.own)
}

// explore describes the pods of the user's values, then those that one switch turns on, then the harder ones.
func (p *prober) explore(start situation) {
	p.found = nil
	p.candidates = p.observe(start).candidates
	p.queue = []situation{start}
	p.describeQueued()
	for _, file := range p.podFiles {
		p.tryEachSwitch(file, start)
	}
	for _, file := range p.podFiles {
		for _, at := range p.situationsNear(file) {
			if !p.hasRendered(file) {
				p.tryEachSwitch(file, at)
			}
		}
		if !p.hasRendered(file) {
			p.tryAllSwitches(file, start)
		}
	}
}

func (p *prober) hasRendered(file *podFile) bool {
	return slices.ContainsFunc(p.found, func(known *description) bool { return slices.Contains(known.files, file.name) })
}

// situationsNear lists those that turned another pod on by a switch that the file has too.
func (p *prober) situationsNear(file *podFile) []situation {
	var near []situation
	for _, known := range p.found {
		switches := p.togglesOf(file, nil, p.valuesIn(known.seen.situation))
		isShared := func(t *toggle) bool { return chart.IndexOfPath(known.seen.changed, t.path) >= 0 }
		isListed := slices.ContainsFunc(near, func(at situation) bool { return at.own == known.seen.own })
		if slices.ContainsFunc(switches, isShared) && !isListed {
			near = append(near, known.seen.situation)
		}
	}
	return near
}

func (p *prober) tryEachSwitch(file *podFile, from situation) {
	values := p.valuesIn(from)
	for _, t := range p.togglesOf(file, p.candidates, values) {
		if !t.decidesResource {
			continue
		}
		for _, setting := range p.settingsOf(t, values)[1:] {
			p.queue = append(p.queue, p.enableAbove(p.turn(from, t.path, setting), t.path))
		}
	}
	p.renderAhead(p.queue)
	p.describeQueued()
}

// enableAbove turns on the components that a switch is inside of.
func (p *prober) enableAbove(at situation, path yamltree.Path) situation {
	values := p.valuesIn(at)
	for length := 1; length < len(path); length++ {
		enabled := path[:length].Child("enabled")
		if value := values.At(enabled); value != nil && !chart.IsTrue(value) && !slices.Equal(enabled, path) {
			at = p.turn(at, enabled, scalar("true"))
		}
	}
	return at
}

// tryAllSwitches turns on at once all that is off and that a file's conditions name.
func (p *prober) tryAllSwitches(file *podFile, at situation) {
	values := p.valuesIn(at)
	for _, t := range p.switchesThatAreOff(file, values) {
		if t.isFlag(values.At(t.path)) {
			at = p.turn(at, t.path, scalar("true"))
		} else if alternatives := t.alternatives(values.At(t.path)); len(alternatives) > 0 {
			at = p.turn(at, t.path, alternatives[len(alternatives)-1])
		}
	}
	p.queue = append(p.queue, at)
	p.describeQueued()
}

func (p *prober) switchesThatAreOff(file *podFile, values *yamltree.Node) toggles {
	return slices.DeleteFunc(p.togglesOf(file, nil, values), func(t *toggle) bool {
		turnsSubchartOn := chart.IndexOfPath(file.chart.switches, t.path) >= 0
		isSwitch := t.decidesResource && (t.direct || turnsSubchartOn)
		return !isSwitch || chart.IsTrue(values.At(t.path))
	})
}

// describeQueued describes each pod in the waiting situations that no description foresees.
func (p *prober) describeQueued() {
	for len(p.queue) > 0 && p.suspected == nil {
		at := p.queue[0]
		p.queue = p.queue[1:]
		values := p.valuesIn(at)
		isUndescribed := func(pod *Pod) bool { return p.isUndescribed(pod, values) }
		if len(p.found) > 0 && !slices.ContainsFunc(p.observeQuickly(at).Pods, isUndescribed) {
			continue
		}
		seen := p.observe(at)
		for _, pod := range seen.Pods {
			if isUndescribed(pod) {
				p.found = append(p.found, p.describe(seen, pod))
			}
		}
	}
}

// isUndescribed reports whether a pod is on although no description says so, and may get another.
func (p *prober) isUndescribed(pod *Pod, values *yamltree.Node) bool {
	ways := 0
	for _, known := range p.found {
		if !known.isAbout(pod) {
			continue
		}
		if chart.AllHold(known.When, values, known.item()) {
			return false
		}
		ways++
	}
	return ways < maxWaysOn
}

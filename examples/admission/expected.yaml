apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: set-scheduling-platform}
spec:
  failurePolicy: Ignore
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
    namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}]}
  matchConditions:
  - name: free-to-move
    expression: "!has(object.spec.nodeName) && !object.metadata.?ownerReferences.orValue([]).exists(o, o.kind == 'DaemonSet') &&
      !object.metadata.?annotations.orValue({}).exists(k, v, k == 'kubernetes.io/config.mirror' || k == 'set-scheduling.fn/skip' && v == 'true')"
  variables:
  - {name: podLabels, expression: "object.metadata.?labels.orValue({})"} # the pod's labels
  - {name: namespaceLabels, expression: "dyn(namespaceObject.metadata).?labels.orValue({})"} # its namespace's labels
  - {name: owner, expression: "object.metadata.?ownerReferences.orValue([]).filter(o, o.?controller.orValue(false)).map(o, [dyn(o.kind), o.name])[?0]
      .orValue([dyn('Pod'), object.metadata.?name.orValue(object.metadata.?generateName.orValue(''))])"} # the pod's controller, or else the pod
  - {name: kind, expression: "variables.owner[0] == 'ReplicaSet' && 'pod-template-hash' in variables.podLabels && variables.owner[1].endsWith('-' + variables.podLabels['pod-template-hash']) ? 'Deployment' :
      variables.owner[0] == 'ReplicaSet' && 'rollouts-pod-template-hash' in variables.podLabels && variables.owner[1].endsWith('-' + variables.podLabels['rollouts-pod-template-hash']) ? 'Rollout' :
      variables.owner[0] == 'Job' && variables.owner[1].matches('-[0-9]{8}$') && !variables.owner[1].matches('-20[0-9]{6}$') ? 'CronJob' : variables.owner[0]"} # the kind that is written in Git
  - {name: name, expression: "variables.kind == variables.owner[0] ? variables.owner[1] : variables.owner[1].substring(0, string(variables.owner[1]).lastIndexOf('-'))"} # and its name
  - {name: containers, expression: "object.spec.containers + object.spec.?initContainers.orValue([])"}
  - {name: optedOut, expression: "['ci/Deployment/cache']"} # namespace/kind/name of the workloads that have opted out
  - {name: isSelected, expression: "!['*', request.namespace].exists(ns, ns + '/' + variables.kind + '/' + variables.name in variables.optedOut ||
        ns + '/' + variables.owner[0] + '/' + variables.owner[1] in variables.optedOut)"} # and whether the pod's is none of them
  - {name: rule0, expression: "variables.namespaceLabels[?'example.com/use'].orValue('!') in ['ci']"} # the rule ci-on-spot
  - {name: hasData, expression: "object.spec.?volumes.orValue([]).exists(v, has(v.hostPath) && !v.hostPath.path.matches('^(/proc|/sys|/run|/var/run|/etc/localtime|/etc/timezone)(/|$)') &&
        !(v.hostPath.type in ['Socket', 'CharDevice']) && variables.containers.exists(c, c.?volumeMounts.orValue([]).exists(m, m.name == v.name && !has(m.readOnly))))"} # whether the pod keeps data on its node
  - {name: hasDevice, expression: "(has(object.spec.resourceClaims) || variables.containers.exists(c, c.resources.?requests.orValue({}).exists(resource, n, n != '0' && resource.contains('/'))))"}
  - {name: isNoAgent, expression: "object.spec.?priorityClassName.orValue('') != 'system-node-critical' || has(object.metadata.ownerReferences) ||
      !object.spec.?volumes.orValue([]).exists(v, has(v.hostPath) && variables.containers.exists(c, c.?volumeMounts.orValue([]).exists(m, m.name == v.name)))"} # false for the likes of a static pod of the control plane
  - {name: rule0OnNodes, expression: "variables.rule0 && (variables.isNoAgent)"} # whether the rule ci-on-spot decides on the pod's nodes
  - {name: twins, expression: "{'beta.kubernetes.io/arch': 'kubernetes.io/arch', 'beta.kubernetes.io/instance-type': 'node.kubernetes.io/instance-type',
        'beta.kubernetes.io/os': 'kubernetes.io/os', 'failure-domain.beta.kubernetes.io/region': 'topology.kubernetes.io/region',
        'failure-domain.beta.kubernetes.io/zone': 'topology.kubernetes.io/zone'}"} # the one name of each label that has two
  - {name: os, expression: "object.spec.?os.optMap(os, [{'key': dyn('kubernetes.io/os'), 'operator': dyn('In'), 'values': dyn([os.name])}]).orValue([])"} # spec.os.name as a requirement
  - {name: own, expression: "[object.spec.?affinity.?nodeAffinity.orValue({})].map(a, {'selector': dyn(object.spec.?nodeSelector.orValue({}).transformList(k, v, {'key': dyn(k),
        'operator': dyn('In'), 'values': dyn([v])})), 'required': a.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([]),
        'preferred': a.?preferredDuringSchedulingIgnoredDuringExecution.orValue([])})[0]"} # the pod's nodeSelector, as requirements, and its node affinity
  - {name: migrated, expression: "variables.own.transformMap(field, list, [[field == 'selector' ? [{'matchExpressions': list}] : list].map(old, [old.map(t,
        [t.?preference.orValue(t).transformMap(part, rs, [rs.map(r, !(r.key in {'nodename': 'nodetype'}) ? r : [r.?values.orValue([]).map(v, r.key == 'nodename' ?
          (v.matches('^(?:([A-Za-z0-9_-]*[A-Za-z]{2})(?:[-_]?[0-9]+)?)$') ? v.find('^.*[A-Za-z]') : '?') : v)].map(new,
            '?' in new || !(r.operator in ['In', 'Exists']) ? r : {'key': dyn({'nodename': 'nodetype'}[r.key]), 'operator': dyn(r.operator),
              'values': dyn(new.transformList(at, item, new.indexOf(item) == at, item))})[0])].map(moved, (moved == rs ? rs :
            [[dyn(rs), dyn(moved)].map(l, l.map(a, l.map(b, (a == b || a.key == b.key && a.operator == b.operator &&
              sets.equivalent(a.?values.orValue([]), b.?values.orValue([]))))))].map(isSame, moved.transformList(i, a, isSame[0][i][
              (isSame[1][i].transformList(j, is, is && moved[j] == rs[j], j) + [isSame[1][i].indexOf(true)])[0]], a))[0]))[0])].map(term,
          has(t.weight) ? {'weight': t.weight, 'preference': dyn(term)} : dyn(term))[0])].map(done, (done == old ? old :
          [[dyn(old), dyn(done)].map(l, l.map(a, l.map(b, a.?weight == b.?weight &&
            [[a.?preference.orValue(a), b.?preference.orValue(b)].map(term, (term.?matchExpressions.orValue([]) + term.?matchFields.orValue([])))].map(pair,
              pair.all(ps, pair.all(qs, size(ps) == size(qs) && ps.all(p, qs.exists(q, (p == q || p.key == q.key && p.operator == q.operator &&
                sets.equivalent(p.?values.orValue([]), q.?values.orValue([]))))))))[0])))].map(isSame, done.transformList(i, a, isSame[0][i][
            (isSame[1][i].transformList(j, is, is && done[j] == old[j], j) + [isSame[1][i].indexOf(true)])[0]], a))[0]))[0])[0]].map(result,
          field == 'selector' ? result[0].matchExpressions : result)[0])"} # the same with the new labels
  - {name: wanted, expression: "!variables.isNoAgent ? [] : dyn([['example.com/pool', 'general']])"} # from the top level
  - {name: wanted2, expression: "!variables.rule0OnNodes ? variables.wanted : variables.wanted + dyn([['example.com/pool', 'spot']])"} # and from the rule ci-on-spot
  - {name: wanted3, expression: "variables.wanted2.transformList(i, a, !variables.wanted2.exists(j, b, j > i &&
        variables.twins[?a[0]].orValue(a[0]) == variables.twins[?b[0]].orValue(b[0]) && (a[0] == b[0] || a[1] != b[1])), a)"} # the later of two about one thing wins
  - {name: wanted4, expression: "{'selector': dyn(variables.wanted3.map(pair, {'key': dyn(pair[0]), 'operator': dyn('In'), 'values': dyn([pair[1]])})), 'required': dyn([])}"}
  - {name: choices, expression: "{'own': variables.own, 'migrated': variables.migrated}.transformMap(name, side, (side.required == [] ? [{}] : side.required.filter(t, t != {}))
        .map(t, side.selector + (t.?matchExpressions.orValue([]) + t.?matchFields.orValue([])))
        .map(alone, [dyn([]), dyn(variables.os), dyn(variables.os + variables.wanted4.selector)].map(more, alone + more).map(list,
          list.map(s, {'label': dyn(variables.twins[?s.key].orValue(s.key)), 'by': s.operator,
            'allows': dyn([list.filter(r, variables.twins[?r.key].orValue(r.key) == variables.twins[?s.key].orValue(s.key))].map(related,
              (['!', '?'] + s.?values.orValue([]) + s.?values.orValue([]).map(n, n.matches('^[0-9]{1,18}$'), string(int(n) + 1)) +
                s.?values.orValue([]).map(n, n.matches('^[0-9]{1,18}$') && int(n) > 0, string(int(n) - 1))).filter(v, related.all(r, (r.operator in ['Gt', 'Lt'] ?
                v.matches('^[0-9]{1,18}$') && r.values[0].matches('^[0-9]{1,18}$') && (r.operator == 'Gt' ? int(v) > int(r.values[0]) : int(v) < int(r.values[0])) :
                (r.operator in ['In', 'NotIn'] ? (v in r.values) == (r.operator == 'In') : (v != '!') == (r.operator == 'Exists'))))))[0])}))).filter(c, c[0].all(x,
          c[0].exists(y, y.label == x.label && y.allows != []))))"} # for each: its choices of nodes, judged alone, with its os, and with the config too
  - {name: clashes, expression: "variables.choices.transformMap(name, side, (side.filter(c, c[1].all(x, c[1].exists(y, y.label == x.label && y.allows != [])))
        .map(c, ['example.com/pool'].filter(k, c[2].exists(x, x.label == k) && c[2].all(x, x.label != k || x.allows == [])))
        .map(keys, '#' + string(1000 + size(keys)) + ' ' + keys.join(' ')) + ['~']).min().split(' ').filter(k, k.matches('^[^#~]')))"} # for each: the labels on which it contradicts the config
  - {name: keepsData, expression: "variables.hasData && [[variables.choices.own, variables.choices.migrated].map(side, [side.map(three, three[0]).map(c, c.filter(x, x.by == 'In' &&
        (x.label.matches('(?i)(^|/)(host|node)name$|^[.]?metadata[.]name$')))
        .map(x, [x.label.endsWith('metadata.name') ? 'kubernetes.io/hostname' : string(x.label)] + x.allows))].map(found, found[?0].orValue([])
          .map(p, found.map(c, c.map(q, q[0] == p[0], q.join(' ')).join(' '))).filter(parts, !('' in parts)).map(parts, parts.join(' ').split(' '))
          .map(pin, pin.transformList(at, item, pin.indexOf(item) == at, item)))[0])].map(pins,
        pins[0] != [] && (variables.clashes.migrated != [] || !pins[1].exists(pin, pins[0].all(old, size(pin) <= size(old)) &&
          pins[0].exists(old, sets.contains(old, pin)))))[0]"} # whether the pod must stay with its data
  - {name: nodes, expression: "[variables.keepsData ? variables.clashes.own : !variables.hasDevice ? [] : variables.clashes.migrated].map(yielded,
        [variables.keepsData ? variables.own : variables.hasDevice ? variables.migrated :
          {'selector': dyn(variables.migrated.selector.filter(r, !(variables.twins[?r.key].orValue(r.key) in variables.clashes.migrated))), 'required': dyn(
            [variables.migrated.required.map(t, t.transformMap(part, list,
              list.filter(r, !(variables.twins[?r.key].orValue(r.key) in variables.clashes.migrated))))].map(rest,
              rest.exists(t, t != {} && t.all(part, t[part] == [])) ? [] : rest)[0])}].map(rest, {'selector': dyn(rest.selector + variables.wanted4.selector.filter(w,
          !(variables.twins[?w.key].orValue(w.key) in yielded) && !rest.selector.exists(r, r.key == w.key))), 'required': dyn(rest.required)})[0])[0]"} # the pod's nodes in the end
  - {name: tolerationsAdded, expression: "object.spec.?tolerations.orValue([]).filter(a, a.?tolerationSeconds.orValue(0) == 300 && a.?operator.orValue('') == 'Exists' &&
        a.?key.orValue('') in ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable'] &&
        object.spec.tolerations.exists_one(t, t.?key.orValue('') in ['', string(a.key)] && t.?effect.orValue('NoExecute') == 'NoExecute'))"} # those that the API server has added
  - {name: tolerationsOwn, expression: "object.spec.?tolerations.orValue([]).filter(t, !(t in variables.tolerationsAdded))"} # the pod's own
  - {name: tolerationsWanted, expression: "!variables.rule0 ? [] : dyn([{'effect': 'NoSchedule', 'key': 'example.com/spot', 'operator': 'Exists'}])"} # from the rule ci-on-spot
  - {name: tolerationsList, expression: "[variables.tolerationsWanted.map(b, variables.tolerationsOwn.map(a, ['key', 'value', 'effect'].all(f, a[?f] == b[?f]) &&
        a.?operator.orValue('Equal') == b.?operator.orValue('Equal')).indexOf(true))].map(places,
        variables.tolerationsOwn.transformList(i, a, (variables.tolerationsWanted.transformList(j, b, places[j] == i &&
          !(a.?tolerationSeconds == b.?tolerationSeconds), b) + [a])[0]) + variables.tolerationsWanted.transformList(j, b, places[j] < 0, b))[0]"} # the pod's entries with the config's
  mutations:
  - {patchType: JSONPatch, jsonPatch: {expression: "!variables.isSelected ? [] : variables.choices.own != [] && variables.choices.migrated == [] || variables.migrated.selector.exists(r,
        !variables.migrated.selector.exists_one(q, q.key == r.key)) || object.spec.?tolerations.orValue([]).exists(t, t.?tolerationSeconds.orValue(0) > 9e15) ? [] :
      (variables.nodes.selector == variables.own.selector ? [] : [JSONPatch{op: 'add', path: '/spec/nodeSelector', value:
        variables.nodes.selector.transformMapEntry(i, r, {r.key: r.values[0]})}]) + (variables.nodes.required == variables.own.required &&
        variables.migrated.preferred == variables.own.preferred ? [] : [JSONPatch{op: 'add', path: '/spec/affinity', value: [{
          'podAffinity': dyn(object.spec.?affinity.?podAffinity.orValue({})), 'podAntiAffinity': dyn(object.spec.?affinity.?podAntiAffinity.orValue({})),
          'nodeAffinity': dyn({'preferredDuringSchedulingIgnoredDuringExecution': dyn(variables.migrated.preferred), 'requiredDuringSchedulingIgnoredDuringExecution':
            dyn(variables.nodes.required == [] ? {} : {'nodeSelectorTerms': variables.nodes.required})}.transformMap(f, x, size(x) > 0, x))}
          .transformMap(f, x, size(x) > 0, x)].map(affinity, affinity == {} ? null : dyn(affinity))[0]}]) +
      (variables.tolerationsList == variables.tolerationsOwn ? [] : [JSONPatch{op: 'add', path: '/spec/tolerations', value:
        variables.tolerationsList + variables.tolerationsAdded.filter(a, !variables.tolerationsList.exists(t, t.?key.orValue('') in ['', string(a.key)] &&
          t.?effect.orValue('NoExecute') == 'NoExecute'))}]) + []"}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: set-scheduling-platform}
spec: {policyName: set-scheduling-platform}

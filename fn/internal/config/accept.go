package config

import (
	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
)

func compileAcceptances(at cursor, written []api.Acceptance) []policy.Acceptance {
	var acceptances []policy.Acceptance
	for i, entry := range written {
		acceptances = append(acceptances, policy.Acceptance{
			Code:    finding.Code(entry.Code),
			Include: compileSelectors(at.item(i).child("include"), entry.Include),
		})
	}
	return acceptances
}

func checkAcceptedCode(at cursor, code string) {
	switch finding.Code(code).Severity() {
	case finding.Error:
		at.fault("%s is an error, and only a warning can be accepted; mend its cause, or exclude the workload", code)
	case finding.Info:
		at.fault("%s is only information, and never fails a run; leave it out", code)
	case finding.Warning:
		at.checkOneOf("code of a warning", code, finding.Warnings())
	}
}

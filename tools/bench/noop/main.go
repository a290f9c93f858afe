// Command noop passes a ResourceList through the kpt functions SDK unchanged. It is a yardstick:
// no function that leaves reading and writing to the SDK can be quicker.
package main

import (
	"log"

	sdk "github.com/kptdev/krm-functions-sdk/go/fn"
)

func passThrough(*sdk.ResourceList) (bool, error) { return true, nil }

func main() {
	if err := sdk.AsMain(sdk.ResourceListProcessorFunc(passThrough)); err != nil {
		log.Fatal(err)
	}
}

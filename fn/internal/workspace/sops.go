package workspace

import (
	"regexp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// sopsMetadata stands under the key "sops". Its MAC covers every value of every document in the file, encrypted or not,
// so after an edit the file no longer decrypts.
type sopsMetadata struct {
	// OnlyEncrypted leaves the plain values out of the MAC.
	OnlyEncrypted bool `json:"mac_only_encrypted"`
	// One of these says which values are encrypted, by the keys above them.
	EncryptedSuffix   string `json:"encrypted_suffix"`
	EncryptedRegex    string `json:"encrypted_regex"`
	UnencryptedSuffix string `json:"unencrypted_suffix"`
	UnencryptedRegex  string `json:"unencrypted_regex"`
	// With this, all is encrypted but what has a comment.
	UnencryptedComment string `json:"unencrypted_comment_regex"`
}

// sopsMetadataOf is nil for data that SOPS has not encrypted.
func sopsMetadataOf(root *yamltree.Node) *sopsMetadata {
	if root.Get("sops", "mac") == nil {
		return nil
	}
	found := &sopsMetadata{}
	if faults := decode.Into(root.Get("sops"), found, decode.Lenient); len(faults) > 0 {
		return &sopsMetadata{}
	}
	return found
}

// findSOPSMetadata returns the metadata that covers the whole file, or nil. The items of a ResourceList come from many
// files, so each counts by itself. So may the documents of a stream, unless the first is encrypted: SOPS reads its MAC there.
func (f *File) findSOPSMetadata() *sopsMetadata {
	if !strings.Contains(f.Text, "sops") {
		return nil
	}
	for _, document := range f.Documents {
		text := document.Piece.In(f.Text)
		if f.Path == "" && document.header.Kind != "" && !strings.Contains(text, "sops") {
			return nil
		}
		if document.header.IsResourceList() || !strings.Contains(text, "sops") || !strings.Contains(text, "mac") {
			continue
		}
		if parsed, fault := mask.Parse(text); fault == nil && sopsMetadataOf(parsed.Root) != nil {
			return sopsMetadataOf(parsed.Root)
		}
	}
	return nil
}

// IsEncrypted reports whether SOPS has encrypted any part of the resource's file.
func (r *Resource) IsEncrypted() bool { return r.sops != nil }

// IsSealed reports whether no value of the resource can change, as SOPS would then not decrypt its file.
func (r *Resource) IsSealed() bool { return r.sops != nil && !r.sops.OnlyEncrypted }

// MayBecome reports whether SOPS would still decrypt the file with other data in the resource.
func (r *Resource) MayBecome(root *yamltree.Node) bool {
	return r.sops == nil || r.sops.OnlyEncrypted && r.sops.allows(r.Root, root, nil)
}

// allows reports whether all that differs below some keys is plain. SOPS refuses a plain value where it expects a cipher.
func (s *sopsMetadata) allows(old, wanted *yamltree.Node, keys []string) bool {
	if yamltree.Equal(old, wanted) {
		return true
	}
	if !old.IsMapping() && !wanted.IsMapping() && !old.IsSequence() && !wanted.IsSequence() {
		return !s.encrypts(keys)
	}
	for _, side := range []*yamltree.Node{old, wanted} {
		for key := range side.Entries() {
			if !s.allows(old.Get(key.Value), wanted.Get(key.Value), append(slices.Clip(keys), key.Value)) {
				return false
			}
		}
		for i := range side.Items() {
			if item := (yamltree.Path{}).Item(i); !s.allows(old.At(item), wanted.At(item), keys) {
				return false
			}
		}
	}
	return true
}

func (s *sopsMetadata) encrypts(keys []string) bool {
	hasSuffix := func(suffix string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return strings.HasSuffix(key, suffix) })
	}
	matches := func(pattern string) bool {
		compiled, err := regexp.Compile(pattern) // SOPS takes a faulty pattern for one that matches nothing.
		return err == nil && slices.ContainsFunc(keys, compiled.MatchString)
	}
	switch {
	case s.EncryptedSuffix != "":
		return hasSuffix(s.EncryptedSuffix)
	case s.EncryptedRegex != "":
		return matches(s.EncryptedRegex)
	case s.UnencryptedSuffix != "":
		return !hasSuffix(s.UnencryptedSuffix)
	case s.UnencryptedRegex != "":
		return !matches(s.UnencryptedRegex)
	default:
		return s.UnencryptedComment != ""
	}
}

// LeftEncrypted turns an outcome into that for a resource which stays as it is, as it may not become the wanted data.
func (r *Resource) LeftEncrypted(outcome Outcome) Outcome {
	return r.Left(outcome, "SOPS could not decrypt the file after an edit", "decrypt it, run again, and encrypt it, or keep its secrets in a file of their own")
}

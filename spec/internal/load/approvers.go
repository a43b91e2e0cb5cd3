package load

import (
	"encoding/base64"
	"encoding/binary"
	"strings"
)

// approvers reads allowed-signers lines, leaving out blank ones and comments.
// OpenSSH passes over a line that it cannot read, which would show only at the gate.
func (l *loader) approvers(top object) []string {
	const hint = `write a name and then the text of a .pub file: "me@example.com ssh-ed25519 AAAA…"`
	texts, pos := l.texts(top, "approvers"), l.LabelPos(top.get("approvers"))
	var lines []string
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		switch keyField(strings.Fields(line)) {
		case -1:
			l.errs.Add(pos, hint, "approver %d holds no whole SSH public key", len(lines)+1)
		case 0:
			l.errs.Add(pos, hint, "approver %d has no name in front of its key", len(lines)+1)
		}
		lines = append(lines, line)
	}
	if len(texts) > 0 && lines == nil {
		l.errs.Add(pos, hint, "approvers names nobody")
	}
	return lines
}

// keyField finds the key type that is followed by a key of that type, or gives -1.
func keyField(fields []string) int {
	for i := 0; i+1 < len(fields); i++ {
		key, err := base64.StdEncoding.DecodeString(fields[i+1])
		if parts := wireStrings(key); err == nil && len(parts) > 1 && parts[0] == fields[i] {
			return i
		}
	}
	return -1
}

// wireStrings splits SSH's encoding of a public key, or gives nil if it is cut short.
func wireStrings(b []byte) (parts []string) {
	for len(b) > 0 {
		if len(b) < 4 || uint64(binary.BigEndian.Uint32(b)) > uint64(len(b)-4) {
			return nil
		}
		end := 4 + int(binary.BigEndian.Uint32(b))
		parts, b = append(parts, string(b[4:end])), b[end:]
	}
	return parts
}

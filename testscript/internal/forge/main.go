// Forge stands in for GitHub's API, so that scenarios can use the real gh. It listens on DIR/socket,
// and has one pull request at a time, for a bare repository. Its state is in files of DIR:
//
//	head, base, title, body   what gh has sent; with no head there is no request
//	answer.json               fields of the request that a scenario sets, in GitHub's shape
//	comments.json, check-runs.json   answers of the REST API
//	log                       each operation that was asked for
//	logged-out, lose-reply    switches
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

const url = "http://github.localhost/team/project/pull/7"

type forge struct{ dir, repository string }

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: forge DIR REPOSITORY")
	}
	f := forge{os.Args[1], os.Args[2]}
	listener, err := net.Listen("unix", f.file("socket"))
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.Serve(listener, f))
}

func (f forge) file(name string) string { return filepath.Join(f.dir, name) }

func (f forge) read(name string) string {
	text, _ := os.ReadFile(f.file(name)) // an absent file is empty
	return string(text)
}

func (f forge) write(name, text string) {
	if err := os.WriteFile(f.file(name), []byte(text), 0o666); err != nil {
		log.Fatal(err)
	}
}

type query struct {
	Query       string
	Title, Body string // of a PATCH
	Variables   struct {
		Input struct{ HeadRefName, BaseRefName, Title, Body string }
	}
}

var operation = regexp.MustCompile(`(?:query|mutation) (\w+)`)

func (f forge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if f.read("logged-out") != "" {
		http.Error(w, `{"message": "Bad credentials"}`, http.StatusUnauthorized)
		return
	}
	var q query
	if json.NewDecoder(r.Body).Decode(&q) != nil || !operation.MatchString(q.Query) {
		if r.Method == http.MethodPatch && r.URL.Path == "/repos/team/project/pulls/7" {
			f.write("title", q.Title)
			f.write("body", q.Body)
			fmt.Fprint(w, "{}")
		} else if answer := f.read(path.Base(r.URL.Path) + ".json"); answer != "" && strings.HasPrefix(r.URL.Path, "/repos/team/project/") {
			fmt.Fprint(w, answer)
		} else {
			http.Error(w, `{"message": "Not Found"}`, http.StatusNotFound)
		}
		return
	}
	name := operation.FindStringSubmatch(q.Query)[1]
	f.write("log", f.read("log")+name+"\n")
	if data, err := f.answer(name, q); err != nil {
		fmt.Fprintf(w, `{"errors": [{"message": %q}]}`, err)
	} else {
		fmt.Fprintf(w, `{"data": %s}`, data)
	}
}

func (f forge) answer(name string, q query) (string, error) {
	switch name {
	case "RepositoryInfo":
		return `{"repository": {"id": "R", "name": "project", "owner": {"login": "team"}, "viewerPermission": "WRITE", "defaultBranchRef": {"name": "main"}}}`, nil
	case "PullRequestForBranch":
		return `{"repository": {"defaultBranchRef": {"name": "main"}, "pullRequests": {"nodes": [` + f.request() + `]}}}`, nil
	case "PullRequestByNumber":
		return `{"repository": {"pullRequest": ` + cmp.Or(f.request(), "null") + `}}`, nil
	case "PullRequestCreate":
		return `{"createPullRequest": {"pullRequest": {"id": "P", "url": "` + url + `"}}}`, f.create(q)
	}
	return "", fmt.Errorf("the stand-in has no operation %s", name)
}

func (f forge) create(q query) error {
	in := q.Variables.Input
	if strings.Contains(f.request(), `"state":"OPEN"`) {
		return fmt.Errorf("a pull request already exists for %s", in.HeadRefName)
	} else if f.tip(in.HeadRefName) == "" {
		return fmt.Errorf("there is no branch %s", in.HeadRefName)
	}
	for name, text := range map[string]string{"head": in.HeadRefName, "base": in.BaseRefName, "title": in.Title, "body": in.Body, "answer.json": "{}"} {
		f.write(name, text)
	}
	if f.read("lose-reply") != "" {
		panic(http.ErrAbortHandler)
	}
	return nil
}

func (f forge) tip(branch string) string {
	out, _ := exec.Command("git", "-C", f.repository, "rev-parse", "-q", "--verify", "refs/heads/"+branch).Output()
	return strings.TrimSpace(string(out))
}

// request encodes the pull request, or gives "" if there is none.
func (f forge) request() string {
	head := f.read("head")
	if head == "" {
		return ""
	}
	fields := map[string]json.RawMessage{"number": json.RawMessage("7")}
	for key, text := range map[string]string{
		"id": "P", "url": url, "state": "OPEN", "mergeStateStatus": "BLOCKED", "title": f.read("title"), "body": f.read("body"),
		"headRefName": head, "headRefOid": f.tip(head), "baseRefName": f.read("base"),
	} {
		fields[key], _ = json.Marshal(text) // a string always encodes
	}
	if err := json.Unmarshal([]byte(f.read("answer.json")), &fields); err != nil {
		log.Fatal(err)
	}
	if checks := fields["checks"]; checks != nil {
		fields["statusCheckRollup"] = fmt.Appendf(nil, `{"nodes": [{"commit": {"statusCheckRollup": {"contexts": {"nodes": %s}}}}]}`, checks)
	}
	encoded, _ := json.Marshal(fields) // each part is JSON
	return string(encoded)
}

package bridge

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dbtls/render/adapter"
)

const (
	// Windows limits one variable to 32,767 characters, and macOS the whole environment to 1 MB.
	maxPartBytes  = 30000
	maxBatchBytes = 768 << 10
	// maxMessage bounds dbt's message, which may quote a whole query.
	maxMessage = 2000
)

// message is a request as ask.sql reads it.
type message struct {
	index int
	json  []byte
}

// encode writes ASCII, which survives any locale and can be cut anywhere.
func encode(q Request) (ascii []byte) {
	orNone := func(s string) any {
		if s == "" {
			return nil
		}
		return s
	}
	policy := func(p adapter.Policy) map[string]bool {
		return map[string]bool{"database": p.Database, "schema": p.Schema, "identifier": p.Identifier}
	}
	fields := map[string]any{"kind": q.Kind, "sql": q.SQL, "limit": q.Limit, "add_limit": q.AddLimit}
	if r := q.Relation; q.SQL == "" {
		fields = map[string]any{"kind": q.Kind, "database": orNone(r.Database), "schema": orNone(r.Schema), "identifier": orNone(r.Identifier),
			"quoting": policy(r.Quoting), "include": policy(r.Include)}
	}
	text, _ := json.Marshal(fields, jsontext.AllowInvalidUTF8(true)) // These types always have a JSON form.
	for _, unit := range utf16.Encode([]rune(string(text))) {
		if unit < 0x7f {
			ascii = append(ascii, byte(unit))
		} else {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}
	return ascii
}

// firstBatch returns the first messages that fit in one environment.
func firstBatch(messages []message) []message {
	size := 0
	for i, m := range messages {
		if size += len(m.json) + 1; size > maxBatchBytes && i > 0 {
			return messages[:i]
		}
	}
	return messages
}

func variables(batch []message) (pairs []string) {
	items := make([][]byte, len(batch))
	for i, m := range batch {
		items[i] = m.json
	}
	for part := range slices.Chunk(fmt.Appendf(nil, "[%s]", bytes.Join(items, []byte(","))), maxPartBytes) {
		pairs = append(pairs, fmt.Sprintf("DBTLS_PART_%d=%s", len(pairs), part))
	}
	return append(pairs, fmt.Sprint("DBTLS_PARTS=", len(pairs)))
}

// output is what one start of dbt gave.
type output struct {
	// connected tells that dbt parsed the project and logged in, so that a failure is that of a question.
	connected bool
	replies   []*Reply
	failure   string
}

// ourFrames matches what dbt's messages say of ask.sql, which means nothing to the user.
var ourFrames = regexp.MustCompile(`(?m)^Encountered an error:\n| in sql_?operation inline_query \(from remote system\.sql\)|^\s*> (in|called by) .*$`)

func readOutput(stdout, stderr []byte, ended error, s secrets) (out output) {
	var errors, others []string
	for line := range bytes.Lines(stdout) {
		var event struct {
			Info struct {
				Level string `json:"level"`
				Name  string `json:"name"`
				Msg   string `json:"msg"`
			} `json:"info"`
		}
		if json.Unmarshal(line, &event, jsontext.AllowInvalidUTF8(true)) != nil {
			// A line of JSON that is damaged may hold an answer, and then the next would be taken for it.
			if bytes.Contains(line, []byte(answerMark)) {
				errors = []string{"its answer cannot be read"}
				break
			}
			others = append(others, string(line))
			continue
		}
		payload, isAnswer := strings.CutPrefix(event.Info.Msg, answerMark)
		switch {
		case isAnswer && !out.connected:
			out.connected = true
		case isAnswer:
			out.replies = append(out.replies, decode(payload, s))
		case event.Info.Level == "error" && event.Info.Name != "MainStackTrace":
			errors = append(errors, event.Info.Msg)
		}
	}
	if len(errors) > 0 {
		// dbt repeats an error in its summary.
		out.failure = tidy(errors[len(errors)-1], s)
	} else if lines := strings.Split(tidyLines(strings.Join(others, "")+string(stderr), s), "\n"); lines[0] != "" {
		// The end of a traceback or of a usage message says what is wrong.
		out.failure = tidy(strings.Join(lines[max(0, len(lines)-5):], "\n"), s)
	} else if ended != nil {
		out.failure = "it ended without a message (" + ended.Error() + ")"
	} else {
		out.failure = "it gave no answer: dbtls needs dbt-core 1.5 or later"
	}
	return out
}

const answerMark = "dbtls-answer "

func decode(payload string, s secrets) *Reply {
	reply := new(Reply)
	if json.Unmarshal([]byte(payload), reply, jsontext.AllowInvalidUTF8(true)) != nil {
		return &Reply{Failure: "dbt's answer cannot be read"}
	}
	hide := func(text string) string {
		hidden := s.hide(text)
		reply.Masked = reply.Masked || hidden != text || s.maskedByDbt && strings.Contains(text, mask)
		return hidden
	}
	for i, name := range reply.Names {
		reply.Names[i] = hide(name)
	}
	for i, c := range reply.Columns {
		reply.Columns[i].Name = hide(c.Name)
	}
	for _, row := range reply.Rows {
		for i, cell := range row {
			if kind, text := cell.split(); kind != null {
				row[i] = Cell(string(kind) + hide(text))
			}
		}
	}
	return reply
}

func tidy(message string, s secrets) string {
	message = strings.TrimPrefix(tidyLines(ourFrames.ReplaceAllString(message, ""), s), "Runtime Error\n")
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage], "") + "…"
	}
	return strings.TrimSpace(message)
}

func tidyLines(text string, s secrets) string {
	lines := strings.FieldsFunc(s.hideInMessage(text), isLineEnd)
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" }), "\n")
}

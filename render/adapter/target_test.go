package adapter_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"dbtls/render/adapter"
	"dbtls/render/pyjson"
	"dbtls/render/value"
)

// recording is what testdata/record.py saw the real adapters do.
type recording struct {
	Targets []string
	// Members and each entry of Results map an outcome to the adapters that have it.
	Members map[string]string
	Results map[string]map[string]string
}

func readFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func recorded(t *testing.T) (r recording) {
	t.Helper()
	if err := json.Unmarshal(readFile(t, "recorded.json"), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func load(t *testing.T, text string) value.Value {
	t.Helper()
	v, err := pyjson.Loads(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func outputs(t *testing.T) []value.Value {
	return load(t, string(readFile(t, "profiles.json"))).(*value.List).Items
}

func adapterOf(output value.Value) *adapter.Adapter {
	return adapter.For(value.Str(output.(*value.Dict).GetStr("type")))
}

func targetOf(output value.Value) *value.Dict {
	return adapterOf(output).Target(output.(*value.Dict), "shop", "dev")
}

func TestTargetsAgreeWithDbt(t *testing.T) {
	want := recorded(t).Targets
	for i, output := range outputs(t) {
		if got := value.Repr(targetOf(output)); got != want[i] {
			t.Errorf("%s\n got %s\nwant %s", value.Repr(output), got, want[i])
		}
	}
}

func TestTargetsHoldNoSecrets(t *testing.T) {
	for _, output := range []string{
		`{"type": "duckdb", "path": "md:sales?motherduck_token=hunter2"}`,
		`{"type": "duckdb", "settings": {"s3_secret_access_key": "hunter2"}, "config_options": {"motherduck_token": "hunter2"}}`,
		`{"type": "duckdb", "attach": [{"path": "postgresql://me:hunter2@db/x"}, {"path": "dbname=x password=hunter2"}]}`,
		`{"type": "duckdb", "remote": {"password": "hunter2"}, "filesystems": [{"fs": "s3", "key": "hunter2", "secret": "hunter2"}]}`,
		`{"type": "duckdb", "plugins": [{"module": "sqlalchemy", "config": {"connection_url": "mysql://me:hunter2@db"}}]}`,
		`{"type": "databricks", "session_properties": {"fs.azure.account.key.store": "hunter2"}}`,
		`{"type": "athena", "seed_s3_upload_args": {"SSECustomerKey": "hunter2"}}`,
		`{"type": "other", "password": "hunter2", "anything": "hunter2", "host": "https://me:hunter2@db"}`,
	} {
		if got := value.Repr(targetOf(load(t, output))); strings.Contains(got, "hunter2") {
			t.Errorf("%s shows its secret: %s", output, got)
		}
	}
}

func TestLocation(t *testing.T) {
	for output, want := range map[string]string{
		`{"type": "duckdb", "path": "C:\\data\\sales.duckdb"}`:        "sales main",
		`{"type": "duckdb", "path": "md:sales?motherduck_token=a/b"}`: "sales main",
		`{"type": "spark", "database": "dev", "schema": "dev"}`:       "None dev",
		`{"type": "bigquery", "dataset": "dev"}`:                      "<project> dev",
		`{"type": "other", "dbname": "sales", "schema": "dev"}`:       "sales dev",
	} {
		v := load(t, output)
		database, schema := adapterOf(v).Location(v.(*value.Dict))
		if got := value.Str(database) + " " + value.Str(schema); got != want {
			t.Errorf("%s is at %s, want %s", output, got, want)
		}
	}
}

func TestMembersAgreeWithDbt(t *testing.T) {
	for members, types := range recorded(t).Members {
		// dbt's wrapper adds these to what an adapter makes available.
		want := len(strings.Fields(members + " Relation commit config type"))
		for name := range strings.FieldsSeq(types) {
			a := adapter.For(name)
			if got := len(a.Members()); got != want {
				t.Errorf("%s has %d members, want %d", name, got, want)
			}
			for member := range strings.FieldsSeq(members) {
				if a.Member(member, adapter.Host{}) == nil {
					t.Errorf("%s lacks adapter.%s", name, member)
				}
			}
		}
	}
}

func TestExternalSources(t *testing.T) {
	for meta, want := range map[string]string{
		`{}`: `"db"."raw"."orders_v2"`,
		`{"external_location": "data/{name}.csv"}`:                                      "'data/orders.csv'",
		`{"external_location": "read_csv('{dir}/{identifier}', {{a: 1}})", "dir": "d"}`: "read_csv('d/orders_v2', {a: 1})",
		`{"external_location": "'%(schema)s%%'", "formatter": "oldstyle"}`:              "'raw%'",
		`{"external_location": "$schema/${name}$$", "formatter": "template"}`:           "'raw/orders$'",
		`{"external_location": "x.xlsx", "plugin": "excel"}`:                            `"db"."raw"."orders_v2"`,
		`{"external_location": "{missing}"}`:                                            "<external_location>",
	} {
		a := adapter.For("duckdb")
		r := a.NewRelation(adapter.RelationSpec{Database: value.S("db"), Schema: value.S("raw"), Identifier: value.S("orders_v2"), Quoting: a.Quoting})
		if got := r.ForSource(adapter.SourceFacts{Name: "orders", Meta: load(t, meta).(*value.Dict)}).Str(); got != want {
			t.Errorf("%s gives %s, want %s", meta, got, want)
		}
	}
}

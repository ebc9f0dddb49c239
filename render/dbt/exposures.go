package dbt

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dbtls/render/project"
	"dbtls/render/value"
)

// owned is an exposure or a group: what YAML alone declares, with an owner.
type owned struct {
	Entry
	kind   string
	file   File
	fqn    []string
	config *value.Dict
	// given is the entry with its Jinja rendered.
	given *value.Dict
}

var (
	exposureDefaults = mapping(`enabled: true, tags: [], meta: {}`)
	groupDefaults    = mapping(`meta: {}`)
	ownerDefaults    = mapping(`email: null, name: null`)
)

// addOwned fills graph.exposures or graph.groups.
func (c *scope) addOwned(all *value.Dict, section string) {
	p, kind := c.project.base, strings.TrimSuffix(section, "s")
	var items []*owned
	for _, e := range p.Entries(c.r, section) {
		o := &owned{Entry: e, kind: kind}
		o.file, _ = p.FileAt(c.r, e.File.Path)
		o.fqn = append(o.file.fqnPrefix(), e.Name)
		o.given, _ = p.renderer(c.r, e.Package, e.File).Value(e.Node).(*value.Dict)
		if kind == "group" {
			// dbt configures a group from `models:`.
			o.config = p.ownedConfig(o, groupDefaults, "models")
		} else if o.config = p.ownedConfig(o, exposureDefaults, section); !value.Truth(o.config.GetStr("enabled")) {
			continue
		}
		if reason := unknownIn(o.config.GetStr("enabled")); reason != "" {
			c.note(reason)
		}
		items = append(items, o)
	}
	sortAsRead(c.r, p, items, func(o *owned) (File, int) { return o.file, 0 })
	for _, o := range items {
		all.SetLazy(o.id(), func() value.Value { return c.describeOwned(o) })
	}
}

func (o *owned) id() string { return o.kind + "." + o.Package.Name + "." + o.Name }

// fqnPrefix is the start of the fully qualified name of what a YAML file declares.
func (f File) fqnPrefix() []string {
	if folder := path.Dir(f.Rest); folder != "." {
		return append([]string{f.Package.Name}, strings.Split(folder, "/")...)
	}
	return []string{f.Package.Name}
}

func (p *Project) ownedConfig(o *owned, defaults *value.Dict, section string) *value.Dict {
	config := defaults.Copy()
	p.applyProjectConfig(config, o.Package, section, o.fqn)
	own, _ := o.given.GetStr("config").(*value.Dict)
	for key, v := range own.All() {
		// Unlike a node's, an exposure's tags and meta replace those of its folder.
		if o.kind == "exposure" {
			config.DeleteStr(value.Str(key))
		}
		p.mergeKey(config, value.Str(key), v)
	}
	if o.Package != p.Config.Root {
		p.applyProjectConfig(config, p.Config.Root, section, o.fqn)
	}
	return config
}

func (c *scope) describeOwned(o *owned) value.Value {
	d := record{value.NewDict(), true}
	d.text("name", o.Name)
	d.text("resource_type", o.kind)
	d.text("package_name", o.Package.Name)
	d.text("path", filepath.FromSlash(o.file.Rest))
	d.text("original_file_path", o.file.Original())
	d.text("unique_id", o.id())
	owner, _ := o.given.GetStr("owner").(*value.Dict)
	owner = merged(ownerDefaults.Copy(), owner)
	if o.kind == "group" {
		d.set("owner", owner)
		d.set("description", o.given.GetStr("description"))
		d.set("config", value.Clone(o.config))
		return d.Dict
	}
	d.set("fqn", value.Strings(o.fqn))
	d.set("type", o.given.GetStr("type"))
	d.set("owner", owner)
	d.text("description", c.project.Describe(c.r, o.Entry, o.Node.Get("description")))
	d.set("label", o.given.GetStr("label"))
	d.set("maturity", o.given.GetStr("maturity"))
	beside, _ := o.given.GetStr("meta").(*value.Dict)
	inside, _ := o.config.GetStr("meta").(*value.Dict)
	d.set("meta", value.Clone(merged(merged(value.NewDict(), beside), inside)))
	tags := slices.Concat(project.Texts(o.given.GetStr("tags")), project.Texts(o.config.GetStr("tags")))
	d.set("tags", value.Strings(slices.Compact(slices.Sorted(slices.Values(tags)))))
	config := exposureDefaults.Copy()
	for key, v := range o.config.All() {
		config.SetStr(value.Str(key), value.Clone(v))
	}
	config.SetStr("tags", value.Clone(d.GetStr("tags")))
	config.SetStr("meta", value.Clone(d.GetStr("meta")))
	d.set("config", config)
	d.unsupported("unrendered_config")
	d.set("url", o.given.GetStr("url"))
	c.addExposureParents(d, o)
	d.unsupported("created_at")
	return d.Dict
}

// addExposureParents makes the calls under `depends_on:`.
func (c *scope) addExposureParents(d record, o *owned) {
	p := c.project.base
	caller := p.newScope(c.r, c.node, o.Package.Name, c.parsed, parsing, &Request{})
	defer caller.close()
	var unknown value.Value
	for _, call := range listed(o.given.GetStr("depends_on")) {
		_, err := caller.renderSnippet("{{ "+value.Str(call)+" }}", o.File.At(o.Node.Span))
		if err != nil || value.IsUnknown(call) || len(caller.thread.Log().Unknowns) > 0 {
			unknown = value.NewUnknown(nil, "<depends_on>", "what the exposure "+o.Name+" depends on is not known")
		}
	}
	for i := range caller.refs {
		if ref := &caller.refs[i]; p.resolve(c.r, o.Package.Name, ref) != nil {
			unknown = value.NewUnknown(nil, "<depends_on>", "the exposure "+o.Name+" depends on "+ref.String()+", which was not found")
		}
	}
	dependsOn := mapping("macros: []")
	dependsOn.SetStr("nodes", cmp.Or[value.Value](unknown, value.Strings(idsOf(caller.refs))))
	d.set("depends_on", dependsOn)
	d.set("refs", cmp.Or(unknown, describeRefs(caller.refs, "ref", true)))
	d.set("sources", cmp.Or(unknown, describeRefs(caller.refs, "source", true)))
	d.set("metrics", cmp.Or[value.Value](unknown, value.NewList()))
}

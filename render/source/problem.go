package source

// Problem is a fault that rendering met in the user's files, at its place.
type Problem struct {
	At Location
	// Code names the kind of fault, as docs/checks.md lists them.
	Code    string
	Message string
	// Name is the name that was not found or was wrong, if there is one.
	Name string
}

func (p *Problem) Error() string {
	if p.At.File == nil {
		return p.Message
	}
	return p.At.String() + ": " + p.Message
}

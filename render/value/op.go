package value

// Op is an operator.
type Op uint8

// The operators: those of Binary, then those of Unary, then those of Compare.
const (
	OpAdd Op = iota
	OpSub
	OpMul
	OpDiv
	OpFloorDiv
	OpMod
	OpPow

	OpNeg
	OpPos
	OpNot
	OpAbs

	OpEq
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
	OpIn
	OpNotIn
)

var opText = [...]string{"+", "-", "*", "/", "//", "%", "**", "-", "+", "not", "abs", "==", "!=", "<", "<=", ">", ">=", "in", "not in"}

// String is the operator as a template spells it.
func (op Op) String() string { return opText[op] }

package syntax

import (
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"dbtls/render/source"
)

// token is a token within a tag. Its type is gonja's; tokens.Error is a character that has no place there.
type token struct {
	typ tokens.Type
	source.Span
}

// freshLexer is copied for each use, since making one compiles regular expressions,
// which costs more than lexing most files.
var freshLexer = sync.OnceValue(func() *tokens.Lexer { return tokens.NewLexer("", config.New()) })

// lexIfFull bounds the memory that the lexer takes for a large file.
func (p *parser) lexIfFull() {
	if len(p.mask.code) > 64<<10 {
		p.lex()
	}
}

// lex has gonja split the queued tags into tokens, and hands those to their pieces.
func (p *parser) lex() {
	m := &p.mask
	if len(m.code) == 0 {
		return
	}
	// The channel has room for every token, so the lexer needs no goroutine.
	lexer := *freshLexer()
	lexer.Input, lexer.Tokens = string(m.code), make(chan *tokens.Token, len(m.code)+1)
	lexer.Run()
	var tag *piece
	for t := range lexer.Tokens {
		size := len(t.Val)
		switch t.Type {
		case tokens.VariableBegin:
			for tag = nil; tag == nil || tag.kind != outputPiece && tag.kind != blockPiece; p.lexed++ {
				tag = &p.pieces[p.lexed]
			}
			tag.first, tag.last = len(p.tokens), len(p.tokens)
			continue
		case tokens.Whitespace, tokens.EOF:
			continue
		case tokens.In, tokens.Is, tokens.And, tokens.Or, tokens.Not:
			t.Type = tokens.Name
		case tokens.String:
			size = 2
		}
		start := int(m.origin[t.Pos])
		if start == filler {
			continue
		}
		end := int(m.origin[t.Pos+size-1]) + 1
		if t.Type == tokens.Comma && p.text[start] != ',' {
			_, size = utf8.DecodeRuneInString(p.text[start:])
			t.Type, end = tokens.Error, start+size
		}
		p.tokens = append(p.tokens, token{t.Type, source.Span{Start: start, End: end}})
		tag.last++
	}
	m.truncate(0)
}

// Token is a stretch of text with one meaning, for highlighting.
type Token struct {
	source.Span
	Kind TokenKind
}

// TokenKind tells what a Token is.
type TokenKind uint8

// The kinds of token.
const (
	// TokenData is text outside tags, less what white space control removes.
	TokenData TokenKind = iota
	TokenComment
	// TokenDelimiter is {{, }}, {% or %}, with its sign.
	TokenDelimiter
	// TokenKeyword is a word of the grammar, or true, false or none.
	TokenKeyword
	TokenName
	TokenString
	TokenNumber
	// TokenOperator is an operator, a bracket or punctuation.
	TokenOperator
	TokenInvalid
)

// Tokens returns the tokens of a file in order.
func Tokens(f *source.File, o Options) []Token {
	p := newParser(f, source.Span{End: len(f.Text)}, o)
	defer p.release()
	p.keywords = []int{}
	p.outline()
	p.template()
	list := make([]Token, 0, len(p.tokens)+2*len(p.pieces))
	add := func(kind TokenKind, start, end int) {
		if start < end {
			list = append(list, Token{source.Span{Start: start, End: end}, kind})
		}
	}
	for _, piece := range p.pieces {
		switch piece.kind {
		case dataPiece:
			add(TokenData, piece.Start, piece.End)
		case commentPiece:
			add(TokenComment, piece.Start, piece.End)
		default:
			add(TokenDelimiter, piece.Start, piece.Inner.Start)
			if piece.kind == rawPiece || piece.kind == endRawPiece {
				add(TokenKeyword, piece.Keyword.Start, piece.Keyword.End)
			}
			for _, t := range p.tokens[piece.first:piece.last] {
				add(p.kindOf(t), t.Start, t.End)
			}
			add(TokenDelimiter, piece.Inner.End, piece.End)
		}
	}
	return list
}

func (p *parser) kindOf(t token) TokenKind {
	switch t.typ {
	case tokens.Name:
		if _, found := slices.BinarySearch(p.keywords, t.Start); found {
			return TokenKeyword
		}
		return TokenName
	case tokens.String:
		return TokenString
	case tokens.Integer:
		return TokenNumber
	case tokens.Error:
		return TokenInvalid
	}
	return TokenOperator
}

package template

import (
	"fmt"
	"reflect"
	"strconv"
	"text/template/parse"
)

// decimal is a float64 that prints as 2000000, where Go would print 2e+06.
type decimal float64

func (d decimal) String() string { return strconv.FormatFloat(float64(d), 'f', -1, 64) }

// Format leaves verbs such as %.2f to fmt.
func (d decimal) Format(state fmt.State, verb rune) {
	if verb == 'v' || verb == 's' {
		_, _ = fmt.Fprintf(state, fmt.FormatString(state, 's'), d.String()) // fmt's own buffer takes any write
		return
	}
	_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), float64(d))
}

// printers are the functions that turn any value into text by way of fmt.
var printers = map[string]bool{
	"print": true, "printf": true, "println": true, "html": true, "js": true, "urlquery": true,
	"cat": true, "quote": true, "squote": true, "join": true, "sortAlpha": true, "toString": true, "toStrings": true,
}

// printable returns value with each float64 in it as a decimal.
func printable(value any) any {
	switch v := value.(type) {
	case float64:
		return decimal(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = printable(item)
		}
		return items
	case map[string]any:
		items := make(map[string]any, len(v))
		for key, item := range v {
			items[key] = printable(item)
		}
		return items
	}
	return value
}

// makePrintable applies printable to the arguments of a printer.
func makePrintable(args []reflect.Value) {
	for i, arg := range args {
		if value := arg.Interface(); value != nil {
			args[i] = reflect.ValueOf(printable(value))
		}
	}
}

// printFunc is the function that every action calls last. A user's template has no reason to.
const printFunc = "_print"

// printPlainly makes an action pass its value through printable.
func printPlainly(action *parse.ActionNode) {
	if len(action.Pipe.Decl) > 0 {
		return // an assignment prints nothing
	}
	call := &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier(printFunc)}}
	action.Pipe.Cmds = append(action.Pipe.Cmds, call)
}

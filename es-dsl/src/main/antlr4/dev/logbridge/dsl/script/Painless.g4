// The syntax of Painless, which also covers the `expression` language. Regular expressions, try and throw are
// recognised only so that they can be refused by name.
grammar Painless;

@lexer::members {
private int previous = -1;

@Override
public Token nextToken() {
    Token token = super.nextToken();
    previous = token.getType();
    return token;
}

/** After an operand a slash divides; anywhere else it opens a regular expression. */
private boolean expectsOperand() {
    return previous != NAME && previous != INTEGER && previous != DECIMAL && previous != STRING
            && previous != CLOSE && previous != CLOSE_INDEX && previous != STEP;
}
}

program : function* statement* EOF ;

function : type NAME '(' (parameter (',' parameter)*)? ')' block ;

parameter : type? NAME ;

block : '{' statement* '}' ;

// ProgramParser supplies the semicolon that the last statement of a block may leave out.
end : SEMICOLON ;

statement
    : block                                                                           # blockStatement
    | 'if' '(' expression ')' statement ('else' statement)?                           # ifStatement
    | 'while' '(' expression ')' statement                                            # whileStatement
    | 'for' '(' type? NAME (':' | 'in') expression ')' statement                      # eachStatement
    | 'for' '(' (declaration | start=expression)? ';' test=expression? ';' step=expression? ')' statement # forStatement
    | 'return' expression? end                                                        # returnStatement
    | word=('break' | 'continue') end                                                 # jumpStatement
    | declaration end                                                                 # declarationStatement
    | expression end                                                                  # expressionStatement
    | ';'                                                                             # emptyStatement
    ;

declaration : type variable (',' variable)* ;

variable : NAME ('=' expression)? ;

type : (PRIMITIVE | CLASS | NAME) ('[' ']')* ;

expression
    : '(' expression ')'                                                     # group
    | value=(INTEGER | DECIMAL | STRING | 'true' | 'false' | 'null')         # literal
    | NAME arguments                                                         # localCall
    | (NAME | CLASS)                                                         # name
    | 'new' type arguments                                                   # creation
    | '[' (':' | entry (',' entry)*) ']'                                     # map
    | '[' (expression (',' expression)*)? ']'                                # list
    | expression dot=('.' | '?.') key arguments?                             # member
    | expression '[' expression ']'                                          # index
    | expression STEP                                                        # postfix
    | operator=(STEP | '+' | '-' | '!' | '~') expression                     # prefix
    | '(' target=(PRIMITIVE | CLASS) ')' expression                          # cast
    | expression operator=('*' | '/' | '%') expression                       # binary
    | expression operator=('+' | '-') expression                             # binary
    | expression operator=('<<' | '>>' | '>>>') expression                   # binary
    | expression operator=('<' | '<=' | '>' | '>=') expression               # binary
    | expression 'instanceof' type                                           # instanceOf
    | expression operator=('==' | '!=' | '===' | '!==') expression           # binary
    | expression operator='&' expression                                     # binary
    | expression operator='^' expression                                     # binary
    | expression operator='|' expression                                     # binary
    | expression operator='&&' expression                                    # binary
    | expression operator='||' expression                                    # binary
    | <assoc=right> expression operator='?:' expression                      # binary
    | <assoc=right> expression '?' expression ':' expression                 # conditional
    | <assoc=right> expression operator=('=' | COMPOUND) expression          # assignment
    ;

key : NAME | CLASS | PRIMITIVE | UNSUPPORTED | INTEGER | 'in' | 'new' | 'if' | 'for' | 'return' ;

entry : expression ':' expression ;

arguments : '(' (argument (',' argument)*)? ')' ;

argument : lambda | expression ;

lambda : (parameter | '(' (parameter (',' parameter)*)? ')') '->' (block | expression) ;

SEMICOLON : ';' ;
CLOSE : ')' ;
CLOSE_INDEX : ']' ;
CLOSE_BLOCK : '}' ;
STEP : '++' | '--' ;
COMPOUND : ('+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<<' | '>>' | '>>>') '=' ;
UNSUPPORTED : 'try' | 'throw' | 'do' | 'this' | '::' | '=~' | '==~' ;

PRIMITIVE : 'boolean' | 'byte' | 'short' | 'char' | 'int' | 'long' | 'float' | 'double' | 'def' | 'void' ;

// The classes that a cast may name. Knowing them tells `(String) x` from `(name) - x`.
CLASS
    : 'String' | 'Object' | 'Number' | 'Integer' | 'Long' | 'Float' | 'Double' | 'Boolean' | 'List' | 'Map'
    | 'ArrayList' | 'HashMap' | 'ZonedDateTime' | 'Instant'
    ;

INTEGER : ('0' [xX] [0-9a-fA-F]+ | [0-9]+) [lL]? ;
DECIMAL : [0-9]+ ('.' [0-9]+ EXPONENT? [fFdD]? | EXPONENT [fFdD]? | [fFdD]) ;
fragment EXPONENT : [eE] [+-]? [0-9]+ ;
STRING : '"' ('\\' ["\\] | ~["\\])* '"' | '\'' ('\\' ['\\] | ~['\\])* '\'' ;
NAME : [_a-zA-Z] [_a-zA-Z0-9]* ;

SPACE : [ \t\r\n]+ -> skip ;
COMMENT : ('//' ~[\r\n]* | '/*' .*? '*/') -> skip ;
REGEX : '/' {expectsOperand()}? ~[/*\n] ('\\' ~'\n' | ~[/\n\\])* '/' ;

//go:build !windows

#include "textflag.h"

// System V wants AL to bound the number of floats in registers, which a variadic function then saves. purego sets it
// to 0. This sets it, and goes on to the function whose address is in the last of the stack's 26 slots.
TEXT countFloats<>(SB), NOSPLIT|NOFRAME, $0
	MOVL $8, AX
	MOVQ 208(SP), R11
	JMP  R11

GLOBL ·floatCounter(SB), RODATA, $8
DATA ·floatCounter(SB)/8, $countFloats<>(SB)

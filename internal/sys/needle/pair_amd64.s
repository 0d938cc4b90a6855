#include "textflag.h"

// SPREAD fills a vector with the byte in BX.
#define SPREAD(vector) \
	MOVQ      BX, vector;     \
	PUNPCKLBW vector, vector; \
	PUNPCKLBW vector, vector; \
	PSHUFL    $0, vector, vector

// PAIRS sets each byte of a vector whose place, of the 16 that start at AX plus an offset, has the pair.
#define PAIRS(offset, vector) \
	MOVOU   offset(SI)(AX*1), vector; \
	MOVOU   offset(DI)(AX*1), X6;     \
	PCMPEQB X0, vector;               \
	PCMPEQB X1, X6;                   \
	PAND    X6, vector

// PREPEND shifts BX up, and gives it one low bit for each byte of a vector.
#define PREPEND(vector) \
	SHLQ     $16, BX;    \
	PMOVMSKB vector, DX; \
	ORQ      DX, BX

// This function has only SSE2 instructions, since every amd64 processor has those.
// func skipToPair(firsts, seconds []byte, first, second byte) int
TEXT ·skipToPair(SB), NOSPLIT, $0-64
	MOVQ    firsts_base+0(FP), SI
	MOVQ    seconds_base+24(FP), DI
	MOVBQZX first+48(FP), BX
	SPREAD(X0)
	MOVBQZX second+49(FP), BX
	SPREAD(X1)

	// AX is the start of the block, and CX is the start of the last one that fits.
	XORQ AX, AX
	MOVQ firsts_len+8(FP), CX
	SUBQ $64, CX

nextBlock:
	CMPQ     AX, CX
	JGT      done
	PAIRS(0, X2)
	PAIRS(16, X3)
	PAIRS(32, X4)
	PAIRS(48, X5)
	MOVO     X2, X7
	POR      X3, X7
	POR      X4, X7
	POR      X5, X7
	PMOVMSKB X7, BX
	TESTL    BX, BX
	JNZ      found
	ADDQ     $64, AX
	JMP      nextBlock

found:
	PMOVMSKB X5, BX
	PREPEND(X4)
	PREPEND(X3)
	PREPEND(X2)
	BSFQ     BX, BX
	ADDQ     BX, AX

done:
	MOVQ AX, ret+56(FP)
	RET

/* The PlayStation's geometry coprocessor, an instruction at a time. For the console only.
 *
 * What the functions of gte.h overwrite there:
 *
 *     all                               FLAG, IR1-3, MAC1-3
 *     matrix functions and both cubics  the light matrix
 *     gte_transform and gte_cubic       the background colour
 *     gte_cross                         the ROTATION MATRIX: RT11, RT12, RT22, RT23 and RT33
 *     the seed and both normalisations  LZCS and LZCR, and none of the above
 *     gte_matrix_from_columns           nothing
 *
 * So all but gte_cross may run between the vertices of a projection loop. */
#ifndef COMMON_MATH_GTE_PS1_H
#define COMMON_MATH_GTE_PS1_H

#include <stdint.h>

/* Data registers. */
enum {
    GTE_VXY0 = 0,
    GTE_VZ0,
    GTE_VXY1,
    GTE_VZ1,
    GTE_VXY2,
    GTE_VZ2,
    GTE_RGBC,
    GTE_OTZ,
    GTE_IR0,
    GTE_IR1,
    GTE_IR2,
    GTE_IR3,
    GTE_SXY0,
    GTE_SXY1,
    GTE_SXY2,
    GTE_SZ1 = 17,
    GTE_SZ2,
    GTE_SZ3,
    GTE_RGB2 = 22,
    GTE_MAC0 = 24,
    GTE_MAC1,
    GTE_MAC2,
    GTE_MAC3,
    GTE_LZCS = 30,
    GTE_LZCR
};

/* Control registers. A matrix takes five, two elements to each, and a vector three. */
enum {
    GTE_ROTATION = 0,
    GTE_TRANSLATION = 5,
    GTE_LIGHT = 8,
    GTE_BACKGROUND = 13,
    GTE_FAR_COLOUR = 21,
    GTE_OFX = 24,
    GTE_OFY,
    GTE_H,
    GTE_FLAG = 31
};

/* In FLAG: a point was no further than half the focal length, so its division overflowed. */
#define GTE_TOO_NEAR (1u << 17)

/* Commands. The matrix products take their vector from IR1-3, and all shift down by 12. */
enum {
    GTE_RTPS = 0x0180001,
    GTE_RTPT = 0x0280030,
    GTE_NCLIP = 0x1400006,
    GTE_DPCS = 0x0780010,
    GTE_OP = 0x178000c,
    GTE_ROTATION_BY_V0_PLUS_TRANSLATION = 0x0480012,
    GTE_LIGHT_BY_IR = 0x04be012,
    GTE_LIGHT_BY_IR_PLUS_BACKGROUND = 0x04ba012
};

/* A write takes two instructions to reach a command, and a read one to reach the processor. The
 * compiler knows of neither delay. */
#define GTE_ASM(code, ...)                                                                         \
    __asm__ volatile(".set push; .set noreorder;" code "; .set pop" __VA_ARGS__)
#define GTE_SET(reg, value) GTE_ASM("mtc2 %z0, $%1", : : "rJ"(value), "i"(reg))
#define GTE_SET_CONTROL(reg, value) GTE_ASM("ctc2 %z0, $%1", : : "rJ"(value), "i"(reg))
/* Three registers from `reg` on. Between separate statements the assembler would add padding. */
#define GTE_SET_THREE(reg, a, b, c)                                                                \
    GTE_ASM("mtc2 %0, $%3; mtc2 %1, $%4; mtc2 %2, $%5",                                            \
            :                                                                                      \
            : "r"(a), "r"(b), "r"(c), "i"(reg), "i"((reg) + 1), "i"((reg) + 2))
#define GTE_LOAD(reg, word) GTE_ASM("lwc2 $%1, %0", : : "R"(word), "i"(reg))
#define GTE_STORE(reg, word) __asm__ volatile("swc2 $%1, %0" : "=m"(word) : "i"(reg))
#define GTE_GET(reg, variable) GTE_ASM("mfc2 %0, $%1; nop", : "=r"(variable) : "i"(reg))
#define GTE_GET_CONTROL(reg, variable) GTE_ASM("cfc2 %0, $%1; nop", : "=r"(variable) : "i"(reg))
#define GTE_GET_THREE(reg, a, b, c)                                                                \
    GTE_ASM("mfc2 %0, $%3; mfc2 %1, $%4; mfc2 %2, $%5; nop",                                       \
            : "=r"(a), "=r"(b), "=r"(c)                                                            \
            : "i"(reg), "i"((reg) + 1), "i"((reg) + 2))
#define GTE_RUN(command) GTE_ASM("nop; nop; cop2 %0", : : "i"(command))

/* How many leading bits are the same as the sign bit. */
static inline int32_t gte_sign_bits(int32_t value)
{
    int32_t count;
    __asm__(".set push; .set noreorder; mtc2 %1, $%2; nop; nop; mfc2 %0, $%3; nop; .set pop"
            : "=r"(count)
            : "r"(value), "i"(GTE_LZCS), "i"(GTE_LZCR));
    return count;
}

#endif

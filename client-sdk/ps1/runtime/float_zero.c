/* protobuf-c compares float and double fields with zero. No schema has one, but the calls must
 * link, and libgcc's versions hold MIPS32 opcodes. With soft floats the arguments arrive as their
 * bits; the result is zero when they are equal. */
#include <stdint.h>

int floats_differ(uint32_t left, uint32_t right) __asm__("__eqsf2");
int doubles_differ(uint64_t left, uint64_t right) __asm__("__eqdf2");

int floats_differ(uint32_t left, uint32_t right)
{
    return left != right && (left | right) << 1 != 0;
}

int doubles_differ(uint64_t left, uint64_t right)
{
    return left != right && (left | right) << 1 != 0;
}

#include "client-sdk/ps1/runtime/runtime.h"

#include <chicane/ps1.h>
#include <string.h>

#include "client-sdk/ps1/runtime/registers.h"

#define EXCEPTION_VECTOR 0x80000080u
#define BIOS_FLUSH_CACHE 0xa0, 0x44
#define BIOS_HOOK_INTERRUPTS 0xb0, 0x19
#define BIOS_PUT_CHARACTER 0xb0, 0x3d

void runtime_start(void)
{
    INTERRUPT_MASK = 0;
    INTERRUPT_STATUS = 0;
    bios_call((uint32_t)runtime_bios_hook, BIOS_HOOK_INTERRUPTS);
    memcpy(at_address(EXCEPTION_VECTOR), runtime_vector, sizeof runtime_vector);
    bios_call(0, BIOS_FLUSH_CACHE);
    runtime_start_clock();
    runtime_set_status(INTERRUPTS_ON);
}

void *chicane_ps1_spare_memory(size_t *bytes)
{
    *bytes = (uintptr_t)runtime_stack_bottom - (uintptr_t)runtime_bss_end;
    return runtime_bss_end;
}

void chicane_ps1_print(const char *text)
{
    for (; *text != '\0'; text++)
        bios_call((uint8_t)*text, BIOS_PUT_CHARACTER);
}

static void print_hex(uint32_t value)
{
    char text[9] = "";
    for (int i = 7; i >= 0; i--, value >>= 4)
        text[i] = "0123456789abcdef"[value & 15];
    chicane_ps1_print(text);
}

void runtime_fault(uint32_t cause, uint32_t address)
{
    chicane_ps1_print("exception: cause ");
    print_hex(cause);
    chicane_ps1_print(" at ");
    print_hex(address);
    chicane_ps1_print("\n");
    for (;;)
        continue;
}

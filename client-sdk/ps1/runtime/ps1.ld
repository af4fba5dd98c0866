/* Lays out a PS-EXE, header included: `objcopy -O binary` of the result is the file to load. */
OUTPUT_ARCH(mips)
ENTRY(runtime_entry)
EXTERN(runtime_entry)

/* The BIOS keeps the first 64 kB of the 2 MB. Loaders copy whole 2 kB sectors. */
LOAD_ADDRESS = 0x80010000;
SECTOR_BYTES = 2048;
runtime_stack_top = 0x801fff00;
runtime_stack_bottom = runtime_stack_top - 64K;

SECTIONS
{
    .header LOAD_ADDRESS - SECTOR_BYTES : {
        LONG(0x582d5350) LONG(0x45584520) /* "PS-X EXE" */
        . = 0x10;
        LONG(ABSOLUTE(runtime_entry)) LONG(0)
        LONG(LOAD_ADDRESS) LONG(ABSOLUTE(runtime_bss_start) - LOAD_ADDRESS)
        . = 0x30;
        LONG(ABSOLUTE(runtime_stack_top))
        . = SECTOR_BYTES;
    }
    /* Code 4 kB apart shares a line of the cache, so what runs in one loop is kept together. */
    .text LOAD_ADDRESS : {
        *(.text.find_placings* .text.chicane_draw_transform)
        *(.text.add_draws* .text.add_clipped_face* .text.clip_polygon .text.cut*)
        *(.text.stage_add_cars* .text.chicane_race_livery .text.chicane_race_car_kind)
        *(.text.draw_map* .text.draw_spot* .text.chicane_race_car_colour)
        *(.text.chicane_canvas_text* .text.chicane_canvas_box .text.chicane_canvas_add)
        *(.text .text.*)
    }
    .data : {
        *(.rodata .rodata.* .data .data.* .sdata .sdata.*)
        BYTE(0) /* Without any content the padding would not be written. */
        . = ALIGN(SECTOR_BYTES);
    }
    .bss (NOLOAD) : {
        runtime_bss_start = .;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(16);
        runtime_bss_end = .;
    }
    /DISCARD/ : { *(.MIPS.abiflags .reginfo .note* .eh_frame* .pdr .comment) }
}

ASSERT(runtime_bss_end <= runtime_stack_bottom, "the program does not fit in 2 MB")

/* Files of this folder as C strings. tools/make/timeline.mk has the objects depend on them. */
#ifndef MKB_TIMELINE_ASSETS_H
#define MKB_TIMELINE_ASSETS_H

/* The name is global, since link-time optimization may part it from its uses. */
#define MKB_EMBED(name, file)                                                                      \
    __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name                    \
            ": .incbin \"src/timeline/" file "\"\n"                                                \
            ".byte 0\n.popsection");                                                               \
    extern const char(name)[] __attribute__((visibility("hidden")))

#endif

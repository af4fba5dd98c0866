/* As with NDEBUG: protobuf-c's assertions only check its own generated tables. */
#ifndef CLIENT_SDK_PS1_RUNTIME_INCLUDE_ASSERT_H
#define CLIENT_SDK_PS1_RUNTIME_INCLUDE_ASSERT_H

#define assert(condition) ((void)0)
#define static_assert _Static_assert

#endif

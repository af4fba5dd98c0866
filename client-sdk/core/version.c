#include <chicane/version.h>

const char *chicane_version(void)
{
    return PACKAGE_VERSION;
}

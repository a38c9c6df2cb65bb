#include "common/includes.h"

#include "common/tool.h"

const char *const zones[] = { "green", "yellow", "orange", "red", "black" };

const struct tool_info tools[] = {
#define TOOL(id, name, zone, flags, ...) { name, ZONE_##zone, flags },
#include "common/tools.def"
#undef TOOL
};

const struct arg_info args[] = {
	{ "", KIND_NAME },
#define ARG(id, name, kind) { name, KIND_##kind },
#include "common/args.def"
#undef ARG
};

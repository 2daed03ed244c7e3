/// The program's JSON. Scripts rely on these fields: add to them, but never rename or remove one.
#pragma once

#include <span>
#include <string>

#include "app/cli/check.hpp"
#include "app/cli/info.hpp"
#include "app/cli/render.hpp"

namespace raylane::cli {

std::string to_json(const RenderStats& stats);
std::string to_json(std::span<const Findings> scenes);
std::string to_json(const Info& facts);

}  // namespace raylane::cli

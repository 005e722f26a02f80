#pragma once

#include <string>

#include "app/rehearsal/verdict.h"

namespace doorbuster {

// One HTML file that needs nothing else.
std::string render_report(const RehearsalPlan& plan, const RehearsalRecord& record,
                          const RehearsalVerdict& verdict);

}  // namespace doorbuster

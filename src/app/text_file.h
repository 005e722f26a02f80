#pragma once

#include <string>

namespace doorbuster {

// A file that a person saved, as UTF-8 without a BOM; UTF-16 is converted. "-" is standard input.
// Throws, naming the file.
std::string read_text_file(const std::string& path);

}  // namespace doorbuster

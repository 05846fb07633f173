//===- Page.cpp - Self-contained HTML pages -------------------------------===//

#include "gridloom/Report/Page.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/ScopedPrinter.h"

namespace json = llvm::json;

namespace mlir::grid {
namespace {
/// A file of the folder Page.
struct Asset {
  StringLiteral name;
  StringLiteral text;
};
} // namespace

static constexpr auto kAssets = std::to_array<Asset>({
#include "gridloom/Report/Assets.inc"
});

static constexpr StringLiteral kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;
  script-src 'unsafe-inline' data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
)";

std::string toUtf8(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

/// Prints the styles that all pages share, and those of each module.
static void printStyles(raw_ostream &os, const json::Object &imports) {
  auto print = [&](const Asset &asset) {
    os << "<style>\n" << asset.text << "</style>\n";
  };
  print(*std::ranges::find(
      kAssets, StringRef("base.css"),
      [](const Asset &asset) -> StringRef { return asset.name; }));
  for (const Asset &asset : kAssets)
    if (StringRef stem = asset.name;
        stem.consume_back(".css") &&
        imports.get(("gridloom/" + stem + ".js").str()))
      print(asset);
}

/// Maps each module that `code` imports, directly or not, to a URL that holds
/// it.
static void addImports(StringRef code, json::Object &imports) {
  for (const Asset &asset : kAssets) {
    std::string specifier = ("gridloom/" + asset.name).str();
    if (imports.get(specifier) || !code.contains('"' + specifier + '"'))
      continue;
    imports[specifier] =
        "data:text/javascript;base64," + llvm::encodeBase64(asset.text);
    addImports(asset.text, imports);
  }
}

/// Only a `<` can end a script element, and JSON has it only within strings.
static void printScript(raw_ostream &os, StringRef attributes,
                        const json::Value &value) {
  os << "<script " << attributes << '>';
  std::string text = llvm::to_string(value);
  llvm::interleave(llvm::split(text, '<'), os, "\\u003c");
  os << "</script>\n";
}

void printPage(raw_ostream &os, StringRef title, StringRef view,
               const json::Value &data) {
  os << kHead << "<title>";
  llvm::printHTMLEscaped(toUtf8(title), os);
  os << "</title>\n";

  std::string entry = ("import \"gridloom/" + view + ".js\";").str();
  json::Object imports;
  addImports(entry, imports);
  printStyles(os, imports);
  printScript(os, R"(type="importmap")",
              json::Object{{"imports", std::move(imports)}});
  printScript(os, R"(type="application/json" id="data")", data);
  os << R"(<script type="module">)" << entry << "</script>\n"
     << "<body><noscript>This page is drawn by JavaScript.</noscript></body>\n"
     << "</html>\n";
}

} // namespace mlir::grid

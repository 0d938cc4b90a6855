# Only what the flake uses, so that anything else fails.
with builtins;
{
  genAttrs = names: f: foldl' (set: name: set // { ${name} = f name; }) { } names;
  fileContents = file: replaceStrings [ "\n" ] [ "" ] (readFile file);
  cleanSource = source: path { path = source; name = "source"; };
  licenses.mit.spdxId = "MIT";
  platforms.linux = [ "x86_64-linux" "aarch64-linux" ];
  platforms.darwin = [ "aarch64-darwin" ];

  # For a module. What a condition leaves out is null.
  mkIf = condition: value: if condition then value else null;
  mkOption = { type, default, description, defaultText ? null, example ? null }@option:
    deepSeq [ type description defaultText example ] (option // { inherit default; });
  literalExpression = text: { inherit text; };
  mkEnableOption = _: { default = false; };
  types = { bool = "bool"; package = "package"; };
}

lib: system:
with builtins;
let
  # The host's PATH has these.
  tools = lib.genAttrs [ "bashInteractive" "deadnix" "fish" "git" "go" "golangci-lint" "gopls" "jq" "ps" "shellcheck" "statix" "tmux" "zsh" ] (name: name);

  run = name: script: attrs: derivation (
    lib.genAttrs [ "PATH" "GOCACHE" "GOMODCACHE" ] getEnv // attrs // {
      inherit name system;
      builder = "/bin/sh";
      # Without a HOME, Go makes /homeless-shelter, and Nix then refuses to build anything.
      args = [ "-ec" "export HOME=$TMPDIR GOPROXY=off GOTOOLCHAIN=local\n${script}" ];
    }
  );

  inlineTOML = value:
    if isAttrs value then "{ ${pairs ", " value} }"
    else if isList value then "[${concatStringsSep ", " (map inlineTOML value)}]"
    else toJSON value;
  pairs = separator: set: concatStringsSep separator (map (key: "${toJSON key} = ${inlineTOML set.${key}}") (attrNames set));

  pkgs = tools // {
    inherit lib;
    stdenv.hostPlatform.system = system;
    callPackage = file: overrides: import file (intersectAttrs (functionArgs (import file)) pkgs // overrides);
    mkShell = { packages }: run "shell" "touch $out" { inherit packages; };
    formats.toml = _: { type = "toml"; generate = name: settings: toFile name (pairs "\n" settings); };

    # It names each argument, so that one which it does not model is an error.
    buildGoModule = { pname, version, src, vendorHash, env, ldflags, subPackages, doCheck, nativeCheckInputs, checkPhase, postInstall, passthru, meta }:
      let
        goModules = run "${pname}-go-modules" "cd $src; go mod vendor -o $out" {
          inherit src;
          outputHashMode = "recursive";
          outputHash = vendorHash;
        };
        build = ''
          runHook() { :; }
          cp -R $src source; cp -R $goModules vendor; chmod -R u+w source vendor
          mv vendor source; cd source
          export GOFLAGS='-mod=vendor -trimpath'
          go build -ldflags="$ldflags" -o $out/bin/ ${toString (map (dir: "./${dir}") subPackages)}
          ${if doCheck then checkPhase else ""}
          ${postInstall}
        '';
      in
      run "${pname}-${version}" build (env // { inherit src goModules ldflags nativeCheckInputs; }) // passthru // { inherit meta; };
  };
in
pkgs

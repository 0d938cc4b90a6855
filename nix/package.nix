{
  lib,
  buildGoModule,
  bashInteractive,
  fish,
  git,
  jq,
  ps,
  tmux,
  zsh,
  # The tests take minutes and need the programs above, so they are left to the flake's checks.
  doCheck ? false,
}:
let
  testTools = [ bashInteractive fish git jq ps tmux zsh ];
in
buildGoModule {
  pname = "ompkit";
  version = lib.fileContents ../internal/cli/VERSION;
  src = lib.cleanSource ../.;

  # scripts/update-vendor-hash keeps this current.
  vendorHash = "sha256-qZTRshME10z5yE2o84L8QfnP4+mPQ06UdNdXHOo7G4g=";

  env.CGO_ENABLED = 0;
  ldflags = [ "-s" "-w" ];
  subPackages = [ "cmd/code" "cmd/omp-sessions" "cmd/omp-resolve" "cmd/omp-tail" ];

  # The usual phase would test only subPackages, and so none of the scripts.
  inherit doCheck;
  nativeCheckInputs = testTools;
  checkPhase = ''
    runHook preCheck
    HOME=$TMPDIR go test ./...
    runHook postCheck
  '';

  # The generator runs here, even when the binaries are for another system.
  postInstall = ''
    GOOS= GOARCH= go run ./tools/share "$out/share"
  '';

  passthru = { inherit testTools; };

  meta = {
    description = "Find, follow, launch and resume the sessions of coding agents";
    license = lib.licenses.mit;
    mainProgram = "code";
    platforms = lib.platforms.linux ++ lib.platforms.darwin;
  };
}

//! Lets `ltlc-runtime` and `ltlc-train` find their libraries with no environment variable set. A
//! wheel is built with `LTLC_NO_RPATH`, as its libraries will be elsewhere: see `launcher/`.

fn main() {
    let read = |variable: &str| {
        println!("cargo::rerun-if-env-changed={variable}");
        std::env::var(variable).ok()
    };
    if read("LTLC_NO_RPATH").is_some() {
        return;
    }
    let torch = read("LIBTORCH").filter(|_| env!("CARGO_PKG_NAME") == "ltlc-train");
    let torch = torch.map(|torch| format!("{torch}/lib"));
    for folder in torch.into_iter().chain(read("MUJOCO_DYNAMIC_LINK_DIR")) {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
}

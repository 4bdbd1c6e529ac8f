//! `windows-symbol.tsv`: a function of Windows to the import library that has it, read from MinGW-w64.

use crate::exports;
use crate::rank::Index;
use anyhow::Result;
use buildlore_indexer::apt::Apt;
use std::collections::{BTreeSet, HashSet};

/// The import libraries that are read. MinGW-w64 has some nine hundred, and many repeat the functions of others, so a
/// function goes to the first here that has it.
const LIBRARIES: &str = "\
    kernel32 user32 gdi32 advapi32 shell32 ole32 oleaut32 ws2_32 mswsock iphlpapi crypt32 bcrypt ncrypt secur32 \
    shlwapi comctl32 comdlg32 winmm imm32 version userenv psapi dbghelp setupapi cfgmgr32 rpcrt4 netapi32 winhttp \
    wininet urlmon wldap32 dnsapi normaliz winspool wtsapi32 wintrust powrprof pdh mpr uxtheme dwmapi shcore msimg32 \
    usp10 opengl32 glu32 d2d1 d3d9 d3d11 d3d12 dxgi dwrite d3dcompiler dinput8 dsound xinput hid avrt mfplat propsys \
    pathcch odbc32 winscard runtimeobject synchronization ntdll";

const HEADERS: &str = "usr/share/mingw-w64/include";

pub fn index(apt: &Apt) -> Result<Index> {
    let mut declared = HashSet::new();
    exports::collect_words(&apt.unpack("mingw-w64-common")?.join(HEADERS), &mut declared)?;
    let folder = apt.unpack("mingw-w64-x86-64-dev")?.join("usr/x86_64-w64-mingw32/lib");
    let symbols = |library: &str| exports::archived(&folder.join(format!("lib{library}.a")));
    // Some system libraries export their own copies of C's functions.
    let runtime: BTreeSet<_> = ["msvcrt", "ucrt", "mingwex"]
        .map(symbols)
        .into_iter()
        .collect::<Result<Vec<_>>>()?
        .concat()
        .into_iter()
        .collect();
    let mut index = Index::new();
    for library in LIBRARIES.split_whitespace() {
        for symbol in symbols(library)? {
            if declared.contains(&symbol) && !runtime.contains(&symbol) && !symbol.starts_with("Dll") {
                index.entry(symbol).or_insert_with(|| library.to_owned());
            }
        }
    }
    Ok(index)
}

/// The headers at the top of Windows' include folder.
pub fn headers(apt: &Apt) -> Result<BTreeSet<String>> {
    let entries = std::fs::read_dir(apt.unpack("mingw-w64-common")?.join(HEADERS))?;
    entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
}

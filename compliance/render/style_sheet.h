#pragma once

#include <string_view>

namespace mlcomply::compliance {

inline constexpr std::string_view kStyleSheet = R"css(
:root{color-scheme:light dark;--ink:#1c2330;--soft:#5a6474;--rule:#dde1e8;--wash:#f5f6f9;--page:#fff;
--pass:#17753c;--error:#c22a2a;--warning:#9a5b00;--advice:#1f66c1;--grey:#9aa3b2}
@media(prefers-color-scheme:dark){:root{--ink:#e4e8ef;--soft:#a2abba;--rule:#333b49;--wash:#1c222c;--page:#12161d;
--pass:#5ccb86;--error:#ff8080;--warning:#efb34d;--advice:#74b0ff;--grey:#6c7686}}
*{box-sizing:border-box}
body{margin:0 auto;max-width:76rem;padding:1.2rem 1rem 3rem;font:15px/1.45 system-ui,sans-serif;color:var(--ink);
background:var(--page);overflow-wrap:anywhere}
h1{font-size:1.5rem;margin:0}h2{font-size:1.15rem;margin:1.8rem 0 .5rem}h3{font-size:1rem;margin:1rem 0 .2rem}
p{margin:.25rem 0}a{color:var(--advice);text-decoration:none}a:hover{text-decoration:underline}
.soft,dt,th,.legend,footer{color:var(--soft)}footer{margin-top:2rem;font-size:.85rem}
.PASS,.FAIL{font-weight:700;white-space:nowrap}.PASS{color:var(--pass)}.FAIL{color:var(--error)}
.scroll{overflow-x:auto;margin:.6rem 0}table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}
th,td{text-align:left;padding:.25rem .9rem .25rem 0;border-bottom:1px solid var(--rule);white-space:nowrap}
th{font-weight:500;font-size:.85rem}.number{text-align:right}td.name{white-space:normal;min-width:9rem}
details{border-top:1px solid var(--rule);padding:.45rem 0}summary{cursor:pointer}
.finding details{border:0;padding:0;color:var(--soft)}ul{margin:.2rem 0;padding-left:1.2rem;color:var(--ink)}
.finding{border-left:3px solid var(--tone);padding:.1rem 0 .1rem .8rem;margin:.7rem 0}
.finding b{color:var(--tone)}.error{--tone:var(--error)}.warning{--tone:var(--warning)}.advice{--tone:var(--advice)}
pre{margin:.3rem 0;padding:.4rem .6rem;background:var(--wash);white-space:pre-wrap;font-size:.78rem}
.plots{display:grid;gap:.4rem 2rem;align-items:start;margin-top:.6rem}
.plots{grid-template-columns:repeat(auto-fill,minmax(min(20rem,100%),1fr))}
dl{display:grid;grid-template-columns:max-content 1fr;gap:.2rem 1rem;margin:.8rem 0}dd{margin:0}
figure{margin:0}figcaption{font-weight:600}svg{width:100%;display:block}
svg text{font-size:10.5px;fill:var(--soft);text-anchor:middle}svg .y{text-anchor:end}
path{fill:none;stroke:currentColor;stroke-width:1.4;stroke-linecap:round;stroke-linejoin:round}
.grid{color:var(--rule);stroke-width:1}.axis{color:var(--grey);stroke-width:1}
.kept{color:var(--advice)}.trimmed{color:var(--grey)}.failed{color:var(--error)}.reference{color:var(--ink)}
.limit{color:var(--warning);stroke-dasharray:5 4}.dot{stroke-width:5}.large{stroke-width:11}
.bar{stroke-width:7}.thin-bar{stroke-width:3}
.legend{font-size:.8rem}.legend span{margin-right:.7rem;white-space:nowrap}
.legend i{display:inline-block;width:1rem;border-top:3px solid;margin-right:.3rem;vertical-align:middle}
.legend .limit{border-top:2px dashed}
)css";

}  // namespace mlcomply::compliance

#include <fmt/format.h>

#include <map>

#include "base/files/relative_path.h"
#include "base/text/figures.h"
#include "compliance/render/formats.h"
#include "compliance/render/markup.h"
#include "compliance/render/style_sheet.h"

namespace mlcomply::compliance {
namespace {

// Of more sections than this, those that pass begin folded.
constexpr size_t kUnfoldedSections = 3;

std::string HtmlVerdict(bool passed) {
  return fmt::format(R"(<span class="{0}">{0}</span>)", passed ? "PASS" : "FAIL");
}

std::string Soft(std::string_view text) { return R"(<span class="soft">)" + Escaped(text) + "</span>"; }

std::string Folded(const std::string& summary_html, const std::string& content_html, bool open) {
  return fmt::format("<details{}><summary>{}</summary>\n{}</details>\n", open ? " open" : "", summary_html,
                     content_html);
}

std::string HtmlCause(const FindingGroup& group, const std::string& path, const std::string& root) {
  const Finding& first = *group.front();
  std::string html = fmt::format(R"(<div class="finding {0}"><p><b>{0}[{1}]</b> {2}</p><p>{3}</p>)",
                                 SeverityName(first.severity), Escaped(first.rule), Escaped(first.message),
                                 Soft(PlaceOf(first, path, root)));
  if (!first.excerpt.empty()) html += "<pre>" + Escaped(ExcerptOf(first)) + "</pre>";
  for (const std::string& note : NotesOn(first)) html += "<p>" + Soft(note) + "</p>";
  html += "<p>" + Soft("help:") + " " + Escaped(first.help) + "</p>";
  std::string places;
  for (size_t i = 1; i < group.size(); ++i)
    places += fmt::format("<li>{} {}</li>", Soft(PlaceOf(*group[i], path, root)),
                          group[i]->message == first.message ? "" : Escaped(group[i]->message));
  if (!places.empty())
    html += Folded(Counted(std::ssize(group) - 1, "more place"), "<ul>" + places + "</ul>", false);
  return html + "</div>\n";
}

std::string HtmlCauses(const Answer& answer) {
  std::string html;
  for (const FindingGroup& group : GroupByCause(answer.findings)) {
    if (!group.front()->hidden) html += HtmlCause(group, answer.path, answer.root);
  }
  return html;
}

class PageWriter {
 public:
  explicit PageWriter(const ReportPage& page) : page_(page) {
    for (const Answer& answer : page.answers) {
      if (!answer.blocks.empty()) anchors_.try_emplace(answer.path, anchors_.size());
      for (const Answer& detail : answer.details) AddDetail(detail);
    }
    for (const Answer& detail : page.details) AddDetail(detail);
  }

  // The overview comes first, then the findings, then the details.
  std::string Body() const {
    const std::vector<Answer>& answers = page_.answers;
    std::string html;
    std::string findings;
    if (answers.size() == 1) {
      html = "<p>" + Soft(Summarise(answers[0])) + "</p>" + Html(answers[0].blocks);
      findings = HtmlCauses(answers[0]);
    } else if (!answers.empty()) {
      html = Html(IndexOf(answers, page_.noun));
      findings = SeveralAnswers();
    }
    html += "<h2>Findings</h2>\n" + (findings.empty() ? "<p>None to show.</p>\n" : findings);
    if (!details_.empty()) html += "<h2>Details</h2>\n";
    for (const Answer* detail : details_)
      html += Section(*detail, Html(detail->blocks), details_.size() <= kUnfoldedSections);
    return html;
  }

 private:
  void AddDetail(const Answer& detail) {
    details_.push_back(&detail);
    anchors_.try_emplace(detail.path, anchors_.size());
  }

  // Answers with an overview get a section each. The others are on single logs, which share their causes.
  std::string SeveralAnswers() const {
    Answer logs;
    std::string failed;
    std::string passed;
    for (const Answer& answer : page_.answers) {
      if (!answer.blocks.empty()) {
        (answer.passed ? passed : failed) +=
            Section(answer, Html(answer.blocks) + HtmlCauses(answer),
                    !answer.passed || page_.answers.size() <= kUnfoldedSections);
        continue;
      }
      for (const Finding& finding : answer.findings)
        logs.findings.emplace_back(finding).file = finding.file.empty() ? answer.path : finding.file;
    }
    return failed + HtmlCauses(logs) + passed;
  }

  std::string Section(const Answer& answer, const std::string& html, bool open) const {
    const std::string title = answer.headline.empty() ? PathFrom(answer.root, answer.path) : answer.headline;
    return Folded(fmt::format("{} {} {}", answer.is_verdict ? HtmlVerdict(answer.passed) : "", Escaped(title),
                              Soft(answer.is_verdict ? Summarise(answer) : answer.summary)),
                  fmt::format(R"(<div id="r{}">{}</div>)", anchors_.at(answer.path), html), open);
  }

  // Plots in a row stand side by side.
  std::string Html(const std::vector<Block>& blocks) const {
    std::string html;
    std::string plots;
    const auto end_plots = [&] {
      if (!plots.empty()) html += R"(<div class="plots">)" + std::exchange(plots, "") + "</div>\n";
    };
    for (const Block& block : blocks) {
      if (block.medium == Block::Medium::kAllButPage || block.empty()) continue;
      if (const auto* plot = std::get_if<Plot>(&block.content)) {
        plots += fmt::format("<figure><figcaption>{}</figcaption>{}{}</figure>\n", Escaped(block.title),
                             RenderSvg(*plot, block.title), Html(*plot));
        continue;
      }
      end_plots();
      if (!block.title.empty()) html += "<h3>" + Escaped(block.title) + "</h3>";
      html += std::visit([&](const auto& content) { return Html(content); }, block.content);
    }
    end_plots();
    return html;
  }

  static std::string Html(const Paragraph& paragraph) { return "<p>" + Escaped(paragraph.text) + "</p>\n"; }
  static std::string Html(const Preformatted& listing) {
    return "<pre>" + Escaped(listing.text) + "</pre>\n";
  }

  static std::string Html(const Plot& plot) {
    std::string keys;
    for (const auto& [style, meaning] : plot.legend)
      keys += fmt::format(R"(<span><i class="{}"></i>{}</span> )", style, Escaped(meaning));
    return R"(<p class="legend">)" + keys + "</p>";
  }

  static std::string Html(const Facts& facts) {
    std::string html = "<dl>";
    for (const auto& [heading, sentence] : facts)
      html += fmt::format("<dt>{}</dt><dd>{}</dd>", Escaped(heading), Escaped(sentence));
    return html + "</dl>\n";
  }

  std::string Html(const Table& table) const {
    const auto style = [&](size_t column) {
      return table.columns[column].numbers ? R"( class="number")" : "";
    };
    std::string html = R"(<div class="scroll"><table><tr>)";
    for (size_t i = 0; i < table.columns.size(); ++i)
      html += fmt::format("<th{}>{}</th>", style(i), Escaped(table.columns[i].title));
    for (size_t row = 0; row < table.rows.size(); ++row) {
      const std::vector<std::string>& cells = table.rows[row];
      const bool judged = cells.size() >= 2 && (cells[0] == "PASS" || cells[0] == "FAIL");
      html += "</tr>\n<tr>";
      if (judged) {
        const auto anchor = table.links.empty() ? anchors_.end() : anchors_.find(table.links[row]);
        html += fmt::format(R"(<td>{}</td><td class="name">{}</td>)", HtmlVerdict(cells[0] == "PASS"),
                            anchor == anchors_.end()
                                ? Escaped(cells[1])
                                : fmt::format(R"(<a href="#r{}">{}</a>)", anchor->second, Escaped(cells[1])));
      }
      for (size_t i = judged ? 2 : 0; i < cells.size(); ++i)
        html += fmt::format("<td{}>{}</td>", style(i), Escaped(cells[i]));
    }
    return html + "</tr></table></div>\n";
  }

  const ReportPage& page_;
  std::vector<const Answer*> details_;
  std::map<std::string, size_t> anchors_;
};

}  // namespace

std::string RenderHtml(const ReportPage& page) {
  const auto all = std::ssize(page.answers);
  const auto failed = std::ranges::count(page.answers, false, &Answer::passed);
  const std::string title = all == 1
                                ? page.answers[0].path
                                : (failed > 0 ? fmt::format("{} of ", failed) : "") + Counted(all, page.noun);
  std::string unchecked;
  for (const std::string& error : page.errors)
    unchecked += R"(<p><span class="FAIL">Not checked</span> )" + Escaped(error) + "</p>\n";
  std::string skipped;
  for (const std::string& each : page.skipped) skipped += "<li>" + Escaped(each) + "</li>";
  if (!skipped.empty())
    unchecked += Folded(Counted(std::ssize(page.skipped), "path") + " skipped", "<ul>" + skipped + "</ul>",
                        page.skipped.size() <= 10);
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title><style>{1}</style></head><body>
<h1>{2} {0}</h1>
{3}{4}<footer>Written by mlcomply. Advice does not change the official verdict.
For more on a finding, run <code>mlcomply explain RULE-ID</code>.</footer></body></html>
)",
      Escaped(title), kStyleSheet,
      page.errors.empty() || failed > 0 ? HtmlVerdict(failed == 0)
                                        : R"(<span class="FAIL">INCOMPLETE</span>)",
      unchecked, PageWriter(page).Body());
}

}  // namespace mlcomply::compliance

//! One matcher for the requests of every HTTP client.

use super::Matcher;
use crate::database::entries::key;
use crate::pack::{ArchivedHttp, ArchivedRequest};
use crate::pattern::{alternatives, matches, matches_one};
use crate::word::{Word, unglobbed};
use crate::world::Invoked;

#[derive(Debug, PartialEq)]
struct Address<'u> {
    host: &'u str,
    /// The host with its port, if it has one.
    authority: &'u str,
    path: &'u str,
    query: &'u str,
}

impl<'u> Address<'u> {
    fn of(url: &'u str) -> Self {
        let url = url.split('#').next().unwrap_or(url);
        let (url, query) = url.split_once('?').unwrap_or((url, ""));
        let url = url.split_once("://").map_or(url, |(_, rest)| rest);
        let (authority, path) = url.split_at(url.find('/').unwrap_or(url.len()));
        let authority = authority.rsplit('@').next().unwrap_or(authority);
        let host = authority.rsplit_once(':').map_or(authority, |(host, _)| host);
        Address { host, authority, path: path.trim_end_matches('/'), query }
    }

    fn fits(&self, http: &ArchivedHttp, method: &str) -> bool {
        let any = |patterns: &[rkyv::string::ArchivedString], word| {
            patterns.is_empty() || patterns.iter().any(|pattern| matches(pattern, word))
        };
        (any(&http.host, self.host) || self.authority != self.host && any(&http.host, self.authority))
            && any(&http.method, method)
            && (http.path.is_empty() || http.path.iter().any(|pattern| path_fits(pattern, self.path)))
            && !http.unless_path.iter().any(|pattern| path_fits(pattern, self.path))
            && http.query.as_ref().is_none_or(|regex| regex.is_found_in(self.query))
    }
}

/// A pattern that holds `{}` is compared a segment at a time. There `{}` is any name, and a first segment `*` is
/// any number of segments.
fn path_fits(pattern: &str, path: &str) -> bool {
    alternatives(pattern).any(|pattern| {
        if !pattern.contains("{}") {
            return matches_one(pattern, path);
        }
        let mut found = path.rsplit('/').filter(|segment| !segment.is_empty());
        let (is_open, pattern) = pattern.strip_prefix("*/").map_or((false, pattern), |rest| (true, rest));
        pattern.rsplit('/').filter(|segment| !segment.is_empty()).all(|expected| {
            found.next().is_some_and(|segment| match expected.strip_prefix("{}") {
                Some(verb) => segment.len() > verb.len() && segment.ends_with(verb),
                None => matches_one(expected, segment),
            })
        }) && (is_open || found.next().is_none())
    })
}

impl<'a> Matcher<'_, 'a> {
    pub(super) fn match_request(&mut self, call: &mut Invoked<'a>) {
        let mut grammars = call.arguments.grammars.iter().rev();
        let request = grammars.find_map(|&(grammar, taken)| Some((grammar.request.as_ref()?, taken)));
        let Some((request, taken)) = request else { return };
        let (method, urls, parts) = self.request_of(request, call, taken);
        let method = method.map_or(if parts.is_empty() { "GET" } else { "POST" }, Word::as_str);
        let mut body = None;
        for url in urls {
            let url = match request.base.as_deref() {
                Some(base) if !url.contains("://") => {
                    format!("{}/{}", base.trim_end_matches('/'), url.trim_start_matches('/'))
                }
                _ => url.into(),
            };
            let url = unglobbed(&url);
            let address = Address::of(&url);
            let rules = if matches("GET", method) { key::GET_RULES } else { key::HTTP_RULES };
            let matchers = call.matchers().iter().chain(self.matchers(rules));
            self.match_each(matchers, call, |this, rule, call| {
                let http = rule.conditions.http.as_ref().filter(|http| address.fits(http, method))?;
                let body_fits = http
                    .body
                    .as_ref()
                    .is_none_or(|regex| regex.is_found_in(body.get_or_insert_with(|| this.body(&parts))));
                Some((body_fits.then(|| this.holds(&rule.conditions, call, 0))??, None))
            });
        }
    }

    /// The method, the URLs, and the parts of the body.
    fn request_of(
        &mut self,
        request: &'a ArchivedRequest,
        call: &Invoked<'a>,
        taken: usize,
    ) -> (Option<&'a Word>, Vec<&'a Word>, Vec<&'a Word>) {
        let [method, urls, mut body] = [&request.method, &request.url, &request.body]
            .map(|selectors| self.select(selectors, call, taken));
        if request.style.is_none() {
            return (method.last().copied(), urls, body);
        }
        let operands = &call.arguments.operands[taken..];
        let method = operands.first().copied().filter(|word| {
            operands.len() > 1 && matches("GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|PURGE", word)
        });
        let mut rest = operands.iter().copied().skip(usize::from(method.is_some()));
        let urls = rest.next().into_iter().collect();
        body.extend(rest.filter(|item| item.contains('=') && !item.contains("==")));
        (method, urls, body)
    }

    /// A part that is `@file` stands for that file's content.
    fn body(&mut self, parts: &[&'a Word]) -> String {
        let content =
            |part: &&'a Word| match part.strip_prefix('@').or_else(|| Some(part.split_once("=@")?.1)) {
                Some(file) => {
                    let stream = self.world.open(file);
                    self.world.text_of(stream)
                }
                None => part,
            };
        unglobbed(&parts.iter().map(content).collect::<Vec<_>>().join("&")).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::{Address, path_fits};

    #[test]
    fn braces_are_one_segment() {
        for (pattern, path, fits) in [
            ("/v*/disks/{}", "/v1/Disks/a", true),
            ("/v*/disks/{}", "/v1//disks/a", true),
            ("/v*/disks/{}", "/v1/disks/a/labels", false),
            ("/v*/disks/{}", "/v1/x/disks/a", false),
            ("/v*/disks/{}", "/v1/disks", false),
            ("*/disks/{}", "/v1/x/disks/a", true),
            ("*/keys/{}:destroy", "/v1/keys/1:destroy", true),
            ("*/keys/{}:destroy", "/v1/keys/1:restore", false),
            ("/disks/*", "/disks/a/labels", true),
        ] {
            assert_eq!(path_fits(pattern, path), fits, "{pattern} {path}");
        }
    }

    #[test]
    fn addresses_are_split() {
        for (url, authority, path, query) in [
            ("https://u:p@a.test:9200/b/?c=d#e", "a.test:9200", "/b", "c=d"),
            ("localhost:9200/_all", "localhost:9200", "/_all", ""),
            ("a.test?next=http://b/c", "a.test", "", "next=http://b/c"),
        ] {
            let host = authority.trim_end_matches(":9200");
            assert_eq!(Address::of(url), Address { host, authority, path, query });
        }
    }
}

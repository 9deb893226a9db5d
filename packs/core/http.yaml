schema_version: 2
id: core.http
name: HTTP clients
description: How curl, wget and httpie make requests, for the rules of other packs to match.
wholly_on: true
order: first

programs:
  curl:
    aliases: [curlie]
    options: >-
      -X|--request= -d|--data|--data-raw|--data-binary|--data-ascii|--data-urlencode|--json= -F|--form|--form-string=
      -H|--header= -u|--user= -o|--output= -T|--upload-file= -A|--user-agent= -e|--referer= -b|--cookie= -c|--cookie-jar=
      -m|--max-time= -w|--write-out= -x|--proxy= -E|--cert= -K|--config= -D|--dump-header= -r|--range= -C= --url= --key=
      --cacert= --connect-timeout= --retry= --resolve= --unix-socket= --aws-sigv4= --oauth2-bearer= -U|--proxy-user=
      -s -S -f -L -k -i -I -v -G -O -N
    request: {method: --request, url: [operands, --url], body: [--data, --form]}
    effects: {effect: overwrite, paths: --output, when: {unless: --output=-}}
    secrets: [{words: --cookie}, {words: [--user, --proxy-user], after: ":"}]
  wget:
    options: >-
      --method= --body-data|--post-data= --body-file|--post-file= --header= -O|--output-document= -o|--output-file=
      -P= -T|--timeout= -t|--tries= --user= --password= -q
    request: {method: --method, url: operands, body: [--body-data, --body-file]}
    effects: {effect: overwrite, paths: --output-document, when: {unless: --output-document=-}}
  http:
    aliases: [https, httpie, xh, xhs]
    options: -a|--auth= -A|--auth-type= -o|--output= -p|--print= --raw= --session= --timeout= --verify= -j -f -v
    harmless: --offline
    request: {style: httpie, body: [--raw, stdin]}
    secrets: {words: --auth, after: ":"}

// Forms, and what Chromium sends when their first submit button is pressed, or `requestSubmit()` is called without one.
const post = (controls: string, attributes = '') => `<form method="post" action="/to" ${attributes}>${controls}</form>`;

/**
 * The page's URL is /dir/page?old=1. `sent` is the method, URL and body of the request, with B for a multipart
 * boundary.
 */
export const FORMS: { name: string; html: string; encoding?: string; sent: string }[] = [
  {
    name: 'a GET replaces the query of its action',
    html: '<form action="find?x=1#top"><input name="q" value="a b&amp;c/é~*"></form>',
    sent: 'GET /dir/find?q=a+b%26c%2F%C3%A9%7E*',
  },
  {
    name: 'no action is the page itself, whatever the base',
    html: '<base href="/other/"><form method="POST"><input type="hidden" name="a" value="1"></form>',
    sent: 'POST /dir/page?old=1 a=1',
  },
  {
    name: 'an action is relative to the base',
    html: '<base href="/other/"><form action="to" method="put"><input name="a"></form>',
    sent: 'GET /other/to?a=',
  },
  {
    name: 'boxes',
    html: post(`<input type=checkbox name=a checked><input type=checkbox name=b value=1><input type=CHECKBOX name=c value=2 checked>
      <input type=radio name=r value=x checked><input type=radio name=r value=y checked><input type=radio name=s value=z>`),
    sent: 'POST /to a=on&c=2&r=y',
  },
  {
    name: 'selects',
    html: post(`<select name=a><option disabled>0<option>  One   two <option>3</select>
      <select name=b><option value=1 selected><option value=2 selected></select>
      <select name=c multiple><option selected>1<option>2<optgroup disabled><option selected>3</optgroup><option selected>4</select>
      <select name=d size=3><option>1</select><select name=e><option selected disabled>Pick<option>1</select><select name=f></select>`),
    sent: 'POST /to a=One+two&b=2&c=1&c=4',
  },
  {
    name: 'line breaks',
    html: post(
      '<textarea name=t>\nOne\n &lt;two&gt;</textarea><input name=i value="a\nb"><input type=hidden name=h value="a\nb">',
    ),
    sent: 'POST /to t=One%0D%0A+%3Ctwo%3E&i=ab&h=a%0D%0Ab',
  },
  {
    name: 'disabled, nameless and inert controls',
    html: post(`<input name=a value=1 disabled><input value=2><input name=b value=3 readonly><input type=reset name=r><input type=button name=u>
      <fieldset disabled><legend><input name=c value=4></legend><input name=d value=5></fieldset><template><input name=e></template>`),
    sent: 'POST /to b=3&c=4',
  },
  {
    name: 'the form attribute',
    html: `<input name=a value=1 form=f>${post('<input name=b value=2 form=g><input name=c value=3>', 'id=f')}<input name=d value=4><button form=f name=go value=5></button>`,
    sent: 'POST /to a=1&c=3&go=5',
  },
  {
    name: 'a form that a table closes early',
    html: '<table><form method=post action=/to><tr><td><input name=a value=1><tr><td><input name=b value=2></tr></form></table><input name=c>',
    sent: 'POST /to a=1&b=2',
  },
  {
    name: 'only the pressed button is sent, in its place',
    html: post(
      '<button type=button name=x>X</button><input type=submit name=go><input name=a value=1><button name=clear value=1></button>',
    ),
    sent: 'POST /to go=Submit&a=1',
  },
  {
    name: "a button's own action and method",
    html: post('<input name=a value=1><button formaction="/else" formmethod="get"></button>'),
    sent: 'GET /else?a=1',
  },
  { name: 'an image button', html: post('<input type=image name=go alt=Go>'), sent: 'POST /to go.x=0&go.y=0' },
  {
    name: 'the values that types make of their markup',
    html: post(`<input type=email name=e value=" a@b.example "><input type=number name=n value=x><input type=range name=r max=10>
      <input type=color name=c><input type=hidden name=_charset_><input name=t dirname=t.dir><input type=file name=f value=x>`),
    sent: 'POST /to e=a%40b.example&n=&r=5&c=%23000000&_charset_=UTF-8&t=&t.dir=ltr&f=',
  },
  {
    name: "the page's encoding",
    html: post('<input name=a value="&eacute;&euro;&#x3042;">'),
    encoding: 'windows-1252',
    sent: 'POST /to a=%E9%80%26%2312354%3B',
  },
  {
    name: 'accept-charset',
    html: post('<input name=a value="&#x3042;">', 'accept-charset="nonsense shift_jis"'),
    sent: 'POST /to a=%82%A0',
  },
  {
    name: 'multipart',
    html: post(`<input name='a"b' value="&eacute; 5%41"><input type=file name=f>`, 'enctype="multipart/form-data"'),
    encoding: 'windows-1252',
    sent: 'POST /to --B\r\nContent-Disposition: form-data; name="a%22b"\r\n\r\n\xe9 5%41\r\n--B\r\nContent-Disposition: form-data; name="f"; filename=""\r\nContent-Type: application/octet-stream\r\n\r\n\r\n--B--\r\n',
  },
  { name: 'plain text', html: post('<input name=a value="1 2">', 'enctype=text/plain'), sent: 'POST /to a=1 2\r\n' },
];

export function lineOf(method: string, path: string, contentType: string | undefined, body: Buffer) {
  const boundary = /boundary=(.*)/.exec(contentType ?? '')?.[1];
  const text = body.toString('latin1');
  return [method, path, boundary ? text.replaceAll(boundary, 'B') : text].filter(Boolean).join(' ');
}

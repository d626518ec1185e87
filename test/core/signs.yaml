# Pages written for the built-in signs, under the code that each must get. Those under `none` are real pages.
server-error-page:
  bare text: 502 Bad Gateway

redirect-page:
  a server's own stub: <title>301 Moved Permanently</title><h1>301 Moved Permanently</h1><hr>server
  instant refresh: <title>Redirecting…</title><meta http-equiv="refresh" content="0; url=/next.html"><p>Redirecting… <a href="/next.html">Click here</a> if nothing happens.</p>
  static site alias: <!doctype html><html lang=en><head><title>https://example.org/new/</title><link rel=canonical href=https://example.org/new/><meta http-equiv=refresh content="0; url=https://example.org/new/"></head></html>
  German move, upper case and quotes: <META HTTP-EQUIV="Refresh" CONTENT="5;URL='https://neu.example/'"><h1>Wir sind umgezogen</h1><p>Sie werden in 5 Sekunden weitergeleitet.
  Japanese move without url=: <meta http-equiv=refresh content="10, https://new.example/"><h1>移転のお知らせ</h1><p>当サイトは移転しました。10秒後に自動的に移動します。
  slow but announced: <meta http-equiv=refresh content="30;url=/nuevo"><p>Será redirigido en treinta segundos.
  inside the site's margins: <meta http-equiv=refresh content="3;url=/ny"><nav><ul><li><a href=/>Hem</a><li><a href=/om>Om oss</a></ul></nav><p>Sidan har flyttat.<footer>© Exempel</footer>
  query that sets a flag: <meta http-equiv=refresh content="0;url=?js=0"><p>Bitte warten
  script: <p>Пожалуйста, подождите…</p><script>window.location.replace("https://example.org/a?b=1")</script>
  script with a variable: <script>var to = "/if/case?x"; /* if needed */ location = to;</script><p>Even geduld
  timer: <p>正在跳转…</p><script>setTimeout(function () { top.location.href = '/home'; }, 3000)</script>
  timer with a string: <p>Chwileczkę…</p><script>setTimeout("location.href='/start'", 500)</script>
  load listener: <p>Hetki…</p><script>document.addEventListener('DOMContentLoaded', () => { location.assign('/fi/') })</script>
  body handler: <body onload="document.location='/portal'"><p>Bekleyin
  announced choice of language: <title>Redirecting</title><p>One moment</p><script>if (navigator.language == 'fr') location.href = '/fr/'; else location.href = '/en/'</script>
  link shortener: <noscript><meta http-equiv=refresh content="0;URL=https://example.org/"></noscript><title>https://example.org/</title><script>window.opener = null; location.replace("https:\/\/example.org\/")</script>
  Portuguese move with a logo: <title>Mudámos</title><meta http-equiv="Refresh" content="7; URL=https://novo.example/"><center><img src=l.gif><h2>O nosso site mudou</h2><p>Atualize os seus favoritos. <a href="https://novo.example/">novo.example</a></center>
  table layout: <meta http-equiv=refresh content="2;url=index.php"><table><tr><td>Спасибо, что зашли.<tr><td><a href=index.php>Нажмите сюда, если не хотите ждать</a></table>
  documentation stub: <meta charset=utf-8><script>var anchor=window.location.hash.substr(1);location.href="../new/"+(anchor?"#"+anchor:"")</script><p>See <a href=../new/>the new page</a>
  jQuery: <script src=jq.js></script><script>$(function(){ window.location.href = "/th/"; });</script><p>กรุณารอสักครู่
  onload property: <script>window.onload=function(){window.location.href="/lander"}</script>
  fractional delay: <meta content="0.5 ; url = /el/" http-equiv=refresh><p>Παρακαλώ περιμένετε

bot-check:
  unnamed, with a generated image: <h1>Kurze Frage</h1><p>Bitte tippen Sie die Zeichen ab.</p><img src="/bild.php?r=81" alt=Zeichen><form method=post><input name=antwort><button>Weiter</button></form>
  unnamed, beside a logo: <a href=/><img src=/a.png alt=Acme></a><form action=/go><img src=/t/9f3a61c2.png alt=Kod><input type=text name=k1><input type=submit value=Dalej></form>
  unnamed, without a form: <p>Digite o texto</p><img src="data:image/png;base64,AAAA"><input id=r><button>OK</button>
  French challenge script: <title>Un instant…</title><h1>exemple.fr</h1><p>Vérification en cours.</p><script>(function(){window._cf_chl_opt={cType:'managed'}})()</script>
  behavioural challenge: <div id=sec-if-cpt-container role=main><p>Powered and protected by</p></div>
  German reCAPTCHA: <title>Sicherheitsabfrage</title><h1>Sind Sie ein Mensch?</h1><p>Bitte lösen Sie die Aufgabe.<form method=post><div class=g-recaptcha data-sitekey=k></div><input type=hidden name=next value=/><button>Weiter</button></form>
  Russian checkbox: <title>Ой!</title><h1>Подтвердите, что запросы отправляли вы</h1><form method=post action="/checkcaptcha?key=1"><input type=submit role=checkbox><span>Я не робот</span></form><p>Почему так случилось?
  Chinese image: <h2>访问过于频繁</h2><p>请输入验证码后继续访问<form action=/verify><img src="/captcha.jpg?1"><input name=code><input type=submit value=提交></form>
  Korean Turnstile without a form: <h1>보안 확인</h1><p>계속하려면 사람인지 확인하세요.</p><div class=cf-turnstile data-sitekey=k></div>
  Spanish hCaptcha with reasons: <header><form role=search><input name=q></form></header><h1>Comprobación de seguridad</h1><ul><li>Navega muy deprisa<li>Usa una VPN</ul><form><div class=h-captcha></div><textarea name=h-captcha-response></textarea></form>
  Arabic frame: <html dir=rtl><p>يرجى إثبات أنك لست روبوتًا</p><iframe src="https://check.example/captcha/?id=1"></iframe>
  slider filled by a script: <p>Geser untuk melanjutkan</p><div id=captcha-box></div><script src=/slide.js></script>
  cookie and reload: <p>Đang kiểm tra…</p><script>document.cookie = "pass=1; path=/"; location.reload();</script>
  unusual traffic: <title>https://search.example/?q=a</title><div><form id=captcha-form action=index method=post><noscript>Activez JavaScript</noscript><div id=recaptcha class=g-recaptcha data-sitekey=k></div><input type=hidden name=q></form><hr><div><b>À propos de cette page</b><br>Nos systèmes ont détecté un trafic exceptionnel sur votre réseau. <a href=#>Pourquoi ?</a><div style="display:none">Cette page s'affiche lorsque des requêtes semblent enfreindre les conditions.</div>Adresse IP 192.0.2.1</div></div>
  Polish Friendly Captcha: <main><h1>Potwierdź, że jesteś człowiekiem</h1><form method=post><div class=frc-captcha data-sitekey=k></div><button>Dalej</button></form></main>
  Turkish in an article element: <article><h1>Güvenlik kontrolü</h1><p>Devam etmek için doğrulayın.</p><form><div class=h-captcha data-sitekey=k></div></form></article>
  GeeTest: <title>验证中心</title><p>请完成下方验证</p><div class=geetest_holder></div><script src=gt.js></script>
  Japanese characters to type: <h1>画像認証</h1><form method=post><img src="/img?id=1" alt=""><label>文字を入力<input name=captcha_answer></label><button>送信</button></form>
  Hindi Altcha: <h1>सत्यापन</h1><form><altcha-widget challengeurl=/c></altcha-widget></form>
  Czech Turnstile rendered by a script: <h1>Ověření</h1><p>Počkejte prosím.</p><div id=turnstile-widget></div><script src="https://challenges.cloudflare.com/turnstile/v0/api.js"></script>

consent-wall:
  Dutch: <html lang=nl><title>Cookies op Voorbeeldkrant</title><h1>Jouw privacy-instellingen</h1><p>Wij en onze partners gebruiken cookies. Geef toestemming om verder te lezen.</p><button>Akkoord</button>
  German forms with a list: <title>Bevor Sie fortfahren</title><img src=logo.png><h1>Bevor Sie fortfahren</h1><div>Wir verwenden Cookies und Daten, um<ul><li>Dienste anzubieten<li>Ausfälle zu erkennen</ul></div><form action=https://consent.example/save><input type=hidden name=a><button>Alle ablehnen</button></form><form action=https://consent.example/save><input type=submit value="Alle akzeptieren"></form><select><option>Deutsch<option>English</select><footer><a href=/p>Datenschutz</a></footer>
  French dialog: <div role=dialog><h2>Faites un choix pour vos données</h2><p>Avec votre accord, nous utilisons des cookies.</p><button>Tout accepter</button><button>Paramétrer</button></div>
  Italian link: <h1>Prima di continuare</h1><p>Questo sito usa cookie di profilazione.</p><p><a href="/ok?back=/">Accetto</a> <a href=/info>Informativa</a>
  Russian: <h1>Мы ценим вас</h1><p>Сайт использует файлы куки.</p><button>Принять</button>
  Japanese: <title>クッキーの使用について</title><p>当サイトはクッキーを使用します。続行するには同意してください。</p><button>同意する</button>
  Chinese: <div class=mask><h3>隐私提示</h3><p>我们使用Cookie来改善体验。</p><a href="javascript:go()">我同意</a></div>
  Arabic: <html dir=rtl><h1>قبل المتابعة</h1><p>نستخدم ملفات تعريف الارتباط.</p><button>موافق</button>
  Finnish without the word cookie: <h1>Evästeet</h1><p>Käytämme evästeitä.</p><form method=post><label><input type=checkbox name=ads> Mainonta</label><button>Hyväksy</button></form>
  Welsh, by its markup: <h1>Cyn parhau</h1><p>Rydym yn defnyddio cookies.</p><button name=agree>Derbyn</button>
  Swahili, by its pair of buttons: <h1>Kabla ya kuendelea</h1><p>Tunatumia cookies kwenye tovuti hii.</p><div><button>Kubali</button><button>Kataa</button></div>
  named form: <div id=consent-page><h1>Example is part of a family of brands</h1><p>Some words first.<p>We use cookies.<form class=consent-form method=post><button name=reject>Reject all</button><button name=agree>Accept all</button></form></div><p>© 2026
  Swedish in main: <header><img src=l.svg></header><main><h1>Vi värnar om din integritet</h1><p>Vi och våra 212 partner använder kakor.</p><div class=actions><button>Godkänn alla</button><a href=/val>Inställningar</a></div></main><footer><a href=/k>Kontakt</a></footer>
  Polish overlay: <div class=rodo-popup><h2>Szanowny Użytkowniku</h2><p>Używamy plików cookies.</p><p>Zgodę możesz wycofać.</p><button>Przejdź do serwisu</button><button>Ustawienia</button></div>
  Korean: <h1>쿠키 사용 안내</h1><p>계속하려면 쿠키 사용에 동의해 주세요.</p><form method=post><input type=submit value="모두 동의"></form>
  Greek: <h1>Σεβόμαστε την ιδιωτικότητά σας</h1><p>Χρησιμοποιούμε cookies.</p><button>ΣΥΜΦΩΝΩ</button>
  Dutch cookie wall form: <title>Nieuwssite</title><div id=wrap><h1>Nieuwssite maakt gebruik van cookies</h1><p>Lees hieronder meer.</p><form action=/cookiewall/accept><button>Ja, ga door</button></form><h2>Wat zijn cookies?</h2><p>Kleine bestanden.</div>
  Danish with purposes: <div id=cmp role=dialog><h1>Du bestemmer over dine data</h1><p>Vi bruger cookies.<table><tr><td>Statistik<td><input type=checkbox></table><button>Afvis</button><button>Tillad alle</button></div>
  Turkish: <h2>Çerez tercihleri</h2><p>Sitemizde çerezler kullanılır.</p><div role=button>Tümünü kabul et</div>

none:
  search with a logo: <form action=/s method=post><img src=/acme.png><input name=q><button>Go</button></form>
  search with a named logo: <form method=post><img src="/logo.php?v=2"><input name=t><button>Los</button></form>
  look-up under a seal: <img src=/seal.png alt="Court seal"><form method=post>Case number <input name=n><button>Show</button></form>
  product with a quantity: <h1>Lamp</h1><form method=post><img src="/p.jpg?w=300"><p>€39</p><input name=n value=1><button>Buy</button></form>
  newsletter with a picture: <form method=post><img src=/letter.png><input name=email><button>Join</button></form>
  status page that reloads: <meta http-equiv=refresh content=5><h1>Status</h1><p>All systems up
  status page that names itself: <meta http-equiv=refresh content="60; url=/status"><h1>Status</h1><p>All systems up
  quick status table: <meta http-equiv=refresh content="5; url=status.html"><table><tr><td>API<td>Up<tr><td>Web<td>Up</table>
  cache buster: <meta http-equiv=refresh content="10; url=?t=17"><p>Queue length 4
  session timeout: <meta http-equiv=refresh content="900;url=/logout"><h1>Balance</h1><p>12.50
  refresh in noscript: <head><noscript><meta http-equiv=refresh content="0;url=/nojs"></noscript></head><h1>Prices</h1><p>Basic $10
  refresh in a comment: <!-- <meta http-equiv=refresh content="0;url=/x"> --><p>Open today
  script for phones: <h1>Lamp</h1><p>$5</p><script>if (innerWidth < 600) location.href = '/m/'</script>
  script for a button: <h1>Lamp</h1><button id=b>Buy</button><script>b.addEventListener('click', function () { location.href = '/cart' })</script>
  script with a function: <p>Lamp</p><script>function go(to) { window.location = to }</script>
  frame buster: <p>Lamp</p><script>top != self && top.location.replace(self.location)</script>
  script that reloads: <p>Score 2:1</p><script>setTimeout(() => location.reload(), 30000)</script>
  script that reloads by address: <p>Score 2:1</p><script>setTimeout(function () { window.location.href = window.location.href; }, 30000)</script>
  variable named location: <p>Shop</p><script>var location = 'Berlin'; shop.location = 1; log("location = 2"); const here = location.href</script>
  contact form: <h1>Kontakt</h1><form><input name=name><input type=email name=mail><textarea name=text></textarea><div class=g-recaptcha data-sitekey=k></div><button>Senden</button></form>
  login: <h1>Вход</h1><form id=captcha-form><input name=user><input type=password name=p><img src=/captcha.png><input name=captcha><button>Войти</button></form>
  newsletter: <h1>Newsletter</h1><form><input type=email name=e><div class=cf-turnstile></div><button>Join</button></form>
  case search: <h1>Case search</h1><form><input name=number><img src=/captcha><input name=code></form>
  poll: <h1>Vote</h1><form><input type=radio name=v>Yes<input type=radio name=v>No<div class=h-captcha></div></form>
  invisible captcha: <h1>Lamp</h1><p>$5</p><div class=grecaptcha-badge><iframe src=https://example.org/recaptcha/anchor></iframe></div><button class=g-recaptcha data-sitekey=k>Like</button>
  captcha in the footer: <h1>Hours</h1><p>9 to 5</p><footer><form><input type=email><div class=g-recaptcha></div></form></footer>
  note on captchas: <div class="post tag-captcha"><h1 id=captcha>Why captchas fail</h1><img src=captcha.png alt="A captcha"><p>They annoy people.</div>
  named banner: <h1>Openingstijden</h1><p>Ma–vr 9–17</p><div class=cookie-banner><p>Wij gebruiken cookies om de site te verbeteren en advertenties te tonen.</p><button>Akkoord</button></div>
  unnamed banner first: <div><p>Wir nutzen Cookies.</p><button>Akzeptieren</button></div><h1>Preise</h1><p>Basis 10 €
  flat banner last: <h1>Hours</h1><p>Monday to Friday</p><p>We use cookies.</p><button>Accept</button>
  flat banner first: <p>We use cookies.</p><button>Accept</button><h1>Hours</h1><p>Monday to Friday</p>
  banner in a page-wide wrapper: <body class=cookies-not-set><div class=has-cookie-banner><p>Closed today</p><div id=cookie-bar>Cookies! <button>OK</button></div></div>
  links and a banner: <h1>Minutes</h1><a href=1>January</a> <a href=2>February</a> <a href=3>March</a> <a href=4>April</a><dialog open><p>We use cookies.<button>Accept</button></dialog>
  comic and a banner: <h1>No. 12</h1><img src=12.png><div id=consent><p>We use cookies.</p><button>Accept</button></div>
  embedded data and a banner: <div id=__next></div><script type=application/json>{"price":5}</script><div id=consent><p>We use cookies.</p><button>Accept</button></div>
  empty list and a banner: <nav><a href=/>Home</a></nav><ul id=jobs></ul><div class=cookies><p>We use cookies.</p><button>Accept</button></div>
  cookie recipe: <title>Oat cookies</title><h1>Oat cookies</h1><ul><li>200 g oats<li>1 egg</ul><p>Bake the cookies for 12 minutes.</p><button>Print</button><button>Save</button><a href=/m>Marshmallow cookies</a>
  cookie recipe and a banner: <title>Cookies</title><h1>Cookies</h1><p>Bake the cookies until golden.</p><div><p>We use cookies.</p><button>Accept</button></div>
  cookie shop: <h1>Box of cookies</h1><p>Twelve cookies.</p><button>Add to cart</button>
  cookie policy: <title>Cookie policy</title><h1>Cookie policy</h1><p>We set two cookies, with your consent.</p><button>Accept cookies</button>
  page about cookies: <h1>Über Cookies</h1><p>Wir setzen Cookies nur mit Einwilligung.</p><button id=consent-settings>Einstellungen ändern</button><a href=/u>Understanding cookies</a>
  sign-up with consent: <h1>Join</h1><form><input type=email><label><input type=checkbox> I consent to the privacy terms</label><button>Agree and join</button></form>
  departures: <meta http-equiv=refresh content="10;URL=board.php"><h1>Abfahrten</h1><ul><li>12:04 Bonn<li>12:09 Köln</ul>
  quick status in a sentence: <meta http-equiv=refresh content="10;url=/status"><h1>Status</h1><p>All systems operational
  notice of an outage: <meta http-equiv=refresh content="120"><p>Traffic is being redirected to the second site.
  back button: <h1>Merci</h1><p>Commande 12</p><button onclick="location.href='/'">Accueil</button>
  upgrade to https: <script>if(location.protocol!=='https:')location.replace('https:'+location.href.slice(5))</script><p>営業時間 9時から
  session timer in a script: <h1>Saldo</h1><p>12,50</p><script>setTimeout(function(){location.href='/logout'},900000)</script>
  handler with an arrow: <p>Цена 5</p><script>document.querySelector('p').onclick = e => location.assign('/buy')</script>
  password reset: <h1>パスワード再設定</h1><form><input name=id><div class=g-recaptcha data-sitekey=k></div><button>送信</button></form>
  guest book: <h1>Livre d'or</h1><p>Bravo !<form><textarea></textarea><img src=captcha.php><input name=c></form>
  advert with a hidden number: <h1>Bicicleta</h1><p>120 €</p><div class=modal hidden><div class=g-recaptcha data-sitekey=k></div></div>
  product with an empty captcha holder: <h1>Lampe</h1><p>19 €</p><div id=recaptcha-container></div>
  download behind a captcha: <h1>Report 2026</h1><dl><dt>Size<dd>2 MB</dl><form><div class=h-captcha></div><button>Download</button></form>
  consent platform on a short page: <main><h1>お知らせ</h1><p>本日休業</p></main><div id=onetrust-consent-sdk><div role=dialog><h2>クッキー</h2><p>クッキーを使用します。</p><button id=onetrust-accept-btn-handler>同意</button></div></div>
  banner in the footer: <h1>Horario</h1><p>De 9 a 14</p><footer><p>Usamos cookies.</p><button>Aceptar</button></footer>
  banner as a form: <form action=/consent><p>Cookies on this service</p><button>Accept</button></form><h1>Bank holidays</h1><p>25 December
  French recipe without numbers: <h1>Cookies au chocolat</h1><p>Mélangez, puis faites cuire les cookies.</p><button>Imprimer</button><button>Partager</button>
  Dutch cookie statement with a banner: <title>Cookies</title><main><h1>Cookies</h1><p>Wij plaatsen alleen functionele cookies.</p></main><div class=cookie-notice>Wij gebruiken cookies. <button>Akkoord</button></div>
  cookie settings page: <nav><a href=/>Home</a></nav><main><h1>Cookies</h1><p>We use these cookies.</p><table><tr><th>Name<th>Purpose<tr><td>sid<td>Session</table><button>Accept all</button></main>
  headlines and a banner: <h2><a href=/1>Rain</a></h2><h2><a href=/2>Sun</a></h2><div class=gdpr><p>We use cookies</p><a href=#>OK</a></div>
  two files and a banner: <h1>Downloads</h1><ul><li><a href=a.zip>1.2</a><li><a href=b.zip>1.1</a></ul><div id=cookie-law><p>We use cookies</p><button>Got it</button></div>
  privacy notice: <h1>Datenschutz</h1><p>Wir speichern keine Daten und setzen keine Cookies.</p><a href=/>Zurück</a>

# Not the page, but built like one. Move an entry up when a sign starts to catch it.
missed:
  countdown: <p>הדף עבר. מעבר בעוד <b id=n>5</b></p><script>var n=5;setInterval(function(){if(--n==0)location.href='/new'},1000)</script>
  named function on load: <script>function go(){location.replace('/hu/')}</script><body onload="go()"><p>Kérjük, várjon
  Italian with an unblock request: <h1>Accesso limitato</h1><div class=g-recaptcha data-sitekey=k></div><h2>Problemi?</h2><form><input type=email><textarea></textarea></form>
  German pay or agree: <title>Beispielblatt</title><h1>Willkommen</h1><div class=options><section><h2>Mit Werbung lesen</h2><p>Wir und 150 Partner nutzen Cookies.</p><button>Zustimmen und weiter</button></section><section><h2>Werbefrei lesen</h2><p>Für 2,99 € im Monat.</p><a href=/abo>Abonnieren</a></section></div>
  Spanish with an introduction: <title>El Diario</title><h1>Antes de continuar</h1><p>El periodismo necesita tu apoyo.</p><p>Usamos cookies propias y de terceros.</p><button>Aceptar y continuar</button><button>Rechazar y suscribirse</button>
  Portuguese with a second note: <title>Privacidade</title><h1>A sua privacidade</h1><p>Utilizamos cookies.</p><div><p>Ao clicar, consente o uso de cookies.</p><button>Aceitar</button></div>

"""The turns of phrase by which people ask, instruct, correct and digress."""

from conversations.distil.values import either

VERBS = (
    "add|adjust|analy[sz]e|answer|apply|approve|archive|arrange|assign|attach|audit|back up|block|book|build|bump|"
    "buy|calculate|call|cancel|categori[sz]e|change|chase|check|classify|clean|clear|close|collect|combine|compare|"
    "compile|compress|configure|confirm|convert|copy|count|create|cut|debug|dedupe|delete|deploy|design|disable|do|"
    "download|draft|draw|edit|email|enable|enrol+|enter|escalate|estimate|exchange|export|extract|fetch|figure out|"
    "file|fill|filter|find|fix|flag|format|forward|generate|get|give|go through|grade|grant|group|handle|implement|"
    "import|include|install|investigate|invite|invoice|issue|keep|label|list|load|log|look|make|mark|match|merge|"
    "message|migrate|modify|monitor|move|notify|offboard|onboard|open|order|organi[sz]e|pay|plan|post|prepare|print|"
    "process|proofread|provision|prune|publish|pull|purge|push|put|raise|read|rebuild|recommend|reconcile|record|"
    "refactor|refresh|refund|register|release|remind|remove|rename|renew|reorder|replace|reply|report|request|"
    "reschedule|reserve|reset|resize|resolve|restart|restock|restore|return|review|revoke|rewrite|roll|rotate|round|"
    "run|save|scale|scan|schedule|score|screen|search|send|set|share|ship|show|sign|skip|solve|sort|split|start|submit|"
    "summari[sz]e|switch|sync|tag|take|test|tidy|track|transcribe|transfer|translate|triage|turn|update|upgrade|"
    "upload|use|validate|verify|wait|watch|work out|write"
)
ZH_VERBS = (
    "导出|导入|查询|查|生成|整理|汇总|统计|翻译|写|起草|做|发|上传|下载|部署|备份|恢复|检查|核对|审核|处理|登记|录入|记录|创建|新建|"
    "开|订|预订|安排|推荐|计算|算|转换|分析|排查|清理|删除|更新|修改|同步|合并|识别|提取|续|申请|提交|盘点|拉|跑|找|看|排|压缩|迁移|审|"
    "回复|提|报|分|派|加|买|请(?=[年病事]?假)"
)
# Words before a sentence that are no part of what it says.
OPENER = either(
    r"^(?:(?:hi|hey|hello|morning|good morning|ok|okay|so|now|next(?! time)|also|and|but|then|right|well|sure|yes|yeah|"
    r"thanks|great|oh|assistant|there|alright|anyway|for the record|by the way|btw|good|perfect|hang on|wait|ugh|"
    r"no(?=[,!])|actually|sorry|oops|hmm|whoa|yep|fine|cool|nice|one more thing|remember|note)\b(?![-'])[ ,!:.-]*)+",
    r"^(?:(?:你好|您好|早上好|早|嗨|好的|好了|好|行|嗯|哦|对|那|然后|现在|接下来|谢谢|谢啦|等等|哦不|不对|不是|明白|记住|"
    r"注意|收到|抱歉|很抱歉|太好了)[，,！!：: ]+|(?:另外|还有|对了)[，,]?)+",
)
POLITE = either(
    r"^(?:(?:please|pls|kindly|just|also|let's|(?:can|could|would|will) (?:you|we)|(?:help|assist) (?:me|us)"
    r"(?: with| to| in)?|(?:i'm|we're) currently|(?:i|we)(?: also| just| really)?(?: need|'d like| would like|"
    r" want|(?: have|'m \w+ing| am \w+ing)(?= to))(?: you)?(?: to)?|time (?:to|for)|\w+ from \w+ (?:needs|wants)) )+",
    r"^(?:[那先再也你您]|请(?![求假])|麻烦|帮我们?|帮忙|替我|给我们?|我们?(?:想要?|需要|要)|能不能|能否|能|可以)+",
)
# In Chinese the thing often comes first: 这份合同帮我审一下.
HELP_WITH = either(r"^(?P<thing>.{1,16}?)(?:帮我们?|帮忙|替我|需要|麻烦你?)(?P<act>.+)")
IMPERATIVE = either(
    rf"^(?:{VERBS})\b(?!-| (?:is|was|are|were|has|you|i)\b)",
    rf"^(?!订单|发票|开发|提[前示]|报错|分钟|加[班急])(?:把|将|给|帮|.一下|[^这那一两几整每哪各上下0-9]个(?!人)|{ZH_VERBS})",
)
VAGUE = either(r"^(?:help|assist|that|this|it|me|something)\W*$|\bhelp\b|\bproceed\b|\bgo ahead\b", r"^.{0,2}$|^个?忙")
# It asks for something to be done about what was just described.
SEE_TO_IT = either(
    r"^(?:sort|fix|handle|deal with|look into|take care of) (?:it|this|that)\b|^(?:take|have) a look$|^investigate$",
    r"^(?:(?:处理|看看?|搞定?|弄|解决)一?下?|.一下)吧?$",
)
QUESTION = either(r"[?？]\W*$|^(?:how|what|which|who|why)\b", r"[吗呢不没][。！]?$")
# The speaker's own affairs and wishes, and what is over. "Tell me" and "what I said" are about the work.
PERSONAL = either(
    r"\b(?:i|my)\b(?! (?:always|never|prefer|said|say|want (?:it|them|the|every|all)))|"
    r"^(?:sorry|off to|brb|thank|lol|ha|take care)",
    r"(?<![诉给问找帮知醒等])我(?!们|要求|希望|习惯|只要)|唉|哎|哈哈",
)
PAST = either(r"\b(?:did|didn't|was|were|had|got|yesterday|last night)\b", r"^刚|^听说|昨|[太真好].{1,3}了$")
# A rule holds at any time. Small talk is about here and now, and about how it feels.
IN_PASSING = either(
    r"\b(?:today|tonight|now|just|again|so|really|here|outside|weekend|lunch|gotta|you|it's|(?:is|are) \w+ing|"
    r"\w+(?:uary|mber)|october)\b|^(?:th(?:at|is|ose|ese)|(?:go|head|runn|leav)ing)\b|!",
    r"今|[中下]午|周末|外面|楼下|[了啦呢啊呀嘛吧死]|[好真挺]|差点|怎么又|^那个|没问题|不对|！",
)
WISH = either(r"\bi(?:'d| would)? (?:want|like|prefer)\b", r"我想|最好")

# A rule beyond doubt, and one that counts only where the sentence is about the work.
RULE = either(
    r"\b(?:always|never|must|mustn't|every|unless|otherwise|required?|regardless|from now on|going forward|make sure|"
    r"at (?:most|least)|no more than|max(?:imum)?|min(?:imum)?|exactly|normally|in future|anything|has to|"
    r"have to be)\b",
    r"必须|一律|务必|不得|不许|不准|禁止|只能|只准|只有|否则|每[次个条张笔份行]|以后|今后|至少|至多|最多|最少|"
    r"不能|不要|统一|一定|不超过|固定|规定",
)
SOFT_RULE = either(
    r"\b(?:if|when|whenever|only|should|needs?|don't|do not|before|after|first|then|under|over|above|below|within|"
    r"means|counts?|go(?:es)? (?:to|in)|starts? (?:with|on)|ends? with|limit|caps?|threshold|instead|per|each|"
    r"no|not)\b",
    r"如果|要是|超过|低于|高于|大于|小于|不足|少于|以[上下内]|之[前后]|先|再|才|就|要|别|不用|按|只|都|应|需|"
    r"上限|下限|阈值|标准|(?<![预计结打核换估运])算|改|(?<![费信作])用",
)
DIRECTS = either(RULE.pattern, SOFT_RULE.pattern)
LEAST = either(r"\bat least\b|\bmin(?:imum)?\b", r"至少|最少|不少于")
MOST = either(r"\b(?:at most|no more than|max(?:imum)?)\b", r"至多|最多|不超过")
COMPARISON = either(
    LEAST.pattern, MOST.pattern, r"\b(?:above|over|under|below|than|within|if)\b", r"超过|[低高大小少多]于|以[上下内]"
)
ONE_OFF = either(
    r"\b(?:(?:just|only) (?:for )?(?:today|tonight|him|her|this (?:one|run|week|month))|this (?:one )?time|this once|"
    r"(?:today|this \w+) only|one-?off|one-time (?:thing|exception)|(?:an|special) exception|for (?:today|now)|"
    r"special case|temporarily)\b",
    r"这一?次|这回|本次|仅此一次|今天(?:先|就|特殊|例外)|临时(?!文件|表|目录|工)|特批|特例|破例|下不为例|暂时|仅限今天",
)
IN_GENERAL = either(
    r"\b(?:normally|usually|from now on|in future|next time|the rule is)\b", r"以后|今后|平时|正常|下次|一般"
)
EXCLUSION = either(
    r"^(?:don't|do not|no need to) (?:worry about|bother with|handle|cover) (?P<en>.{3,60})",
    r"^(?:(?:this|it) is |it's )?not (?:meant )?for (?P<not_for>.{3,60})",
    r"^(?P<scope>.{3,60}?) (?:is|are) (?:out of scope|a (?:different|separate) (?:process|job|flow))",
    r"^(?P<zh>[^，,]{2,16}?)(?:不用管|不归这个?管|不在此列|不适用|不走这[个套]|另有流程)",
)
DONE = either(
    r"\b(?:means (?:it is |it's )?(?:done|recovered|success|finished|complete|healthy|it worked)|done (?:when|once|if)|"
    r"counts as (?:done|success|complete)|(?:complete|finished|successful) (?:when|once|only))",
    r"算(?:完|成功|通过|结束|做完|搞定|恢复)|完成标准|即为?(?:完成|成功)|(?:说明|表示|代表)(?:成功|完成)",
)
FAILURE = either(
    r"\b(?:stop|abort|halt|escalate|page the|roll ?back|blocks?|means (?:it )?fail\w*|is a failure|"
    r"give up)\b(?! using)",
    r"停下|停止|中止|终止|回滚|[是算]失败|失败[了就时]|告警|报警|上报|叫停|就停",
)
# "If it is not 200", "delete tmp_files afterwards": these say what to do, and deny nothing.
CONDITIONAL = either(
    r"\b(?:if|when|whenever|where|unless|before|after|afterwards|once|first|every|until)\b",
    r"如果|要是|假如|的话|的就|就是|就算|就[要停报跳]|[之以][前后]再|时$|的$|[后前]$",
)
NEGATION = either(r"\b(?:not|never|no|don't)\b", r"不|别|勿|禁止")

# What the assistant says that holds next time too.
REFUSAL = either(
    r"\b(?:cannot|can't|can not|unable to|not (?:able|allowed|eligible|possible))\b", r"无法|不能|不支持|不允许|做不了"
)
BECAUSE = either(r"\b(?:because|since|due to|which|as it)\b", r"因为|由于|所以")
HOW_TO = either(r"\b(?:must be|has to be|needs to be|expects|is required)\b", r"按.{1,8}[传填写]|必须|需要先|要先|才能")
AWAITS_ANSWER = either(r"\?|\bplease (?:confirm|provide|give|tell)\b", r"？|请(?:提供|告诉|确认)")
ASKS_FOR_DETAIL = either(
    r"\b(?:(?:may|can|could) i (?:have|get|ask)|you (?:please )?(?:provide|give|tell|share)|what(?:'s| is| are| was)|"
    r"how (?:many|much|long)|^(?:when|which|where|was|did|do you have))\b.*\?",
    r"请(?:提供|告诉|问(?!还?有什么))|(?:多少|多久|哪[个天里些]|是什么|几).*？",
)
ASKS_FOR_RULE = either(r"\b(?:limit|cap|polic|rule|threshold|criteri)", r"[上下]限|标准|规则|规定|阈值|口径")
ASKS_TO_CONFIRM = either(
    r"\bconfirm (?:if|that|whether)\b|\b(?:like|want) (?:me )?to proceed\b", r"请确认|是否继续|确认后"
)

SWITCH = either(
    r"^\W*(?:\w+[,.!] )?(?:different (?:thing|topic|task|question)|unrelated|separate(?:ly| thing| topic| task)|"
    r"switching|new (?:topic|task)|another (?:thing|topic|task)|something else|on another note|changing|moving on|"
    r"(?:quick )?(?:aside|side question)|(?:now|next),? (?:for )?(?:the real|the main|something))\b",
    r"^.{0,6}(?:换个(?:事|话题|问题)|另外?一件事|另一个事|说正事|说个别的|下一件事|插一句|插个|题外话|还有个事)",
)
RESUME = either(
    r"^\W*(?:\w+[,.!] )?(?:anyway,? )?back to (?:the|our|my|work)\b",
    r"^.{0,6}(?:回到(?:刚才|正题)|说回|言归正传|继续刚才)",
)
# The request builds on what came before it.
FOLLOWS_ON = either(r"\b(?:them|those|then|also|too|next|now|after\w*|result\w*)\b", r"然后|接着|再|之后|还要|也|结果")

# The user is content, or wants one more of the same.
MOVES_ON = either(
    r"^and\b|\b(?:then|also|too|next|now|another|same|again|other|more|as well|second|"
    r"good|great|fine|ok|works|thanks)\b",
    r"然后|接着|再|也|还[有要]|另|同样|继续|下一|第二|呢|可以|没问题|通过|不错|^[好行对嗯]",
)

# What was just done or said is wrong.
PROTEST = either(
    r"(?:^|[.!] )(?:\w+, )?(?:no|nope|stop|whoa|argh|ugh|oops|yikes)[,.! -]|\btoo \w+\b(?<!too many)|"
    r"\b(?:wrong|mistake|incorrect|my bad|not (?:that|right|what)|outdated|out of date|stale|obsolete|deprecated|"
    r"retired|anymore|no longer|moved off|the old|last year's|misspoke|i meant|broke|"
    r"is (?:plenty|enough)|"
    r"(?:would|should)(?:n't)? have)\b",
    r"不对|错了|不是|不行|作废|停用|[记说搞写用]错|下线|废弃|过时|[旧老]的|去年的|早就不|谁让你|就够了|哦不|太[^，。好棒]{1,2}[了，。！]",
)
REPLACEMENT = either(
    r"\b(?:instead|switch\w*|moved?|replace\w*|now|changed?|from now on|should be|renamed|no longer|stop using|"
    r"actually|correction|make (?:it|that)|raised|lowered|went (?:up|down)|these days|wrong)\b",
    r"改[用成为到走]|换[用成到]|停用|以后[都就]?[用走]|应该[是用]|迁[到移]|现在[是用]|新的?(?:地址|接口)|不是|更正|"
    r"调[到成整高低]|放宽|收紧|[提升降涨前迟][到至]|"
    r"变[成为]",
)
CORRECTION = either(
    PROTEST.pattern,
    REPLACEMENT.pattern,
    r"\bwait(?! (?:\d|for|until|an? ))|\b(?:hang on|hold on|never|don't|do not|scratch)\b|, not \w",
    r"等等|等一?下|算了|不要|别|不能|不许|改|换",
)
SECOND_THOUGHT = either(
    r"(?:\w+, |oh )?(?:actually|no|wait|sorry|i mean|make that)\b", r"[哦啊噢]?，?(?:不对?|错了|等等)，"
)
# The whole of what was just done was wrong.
REJECTION = either(
    r"\b(?:never|don't|do not|shouldn't)(?: ever)? (?:do|run|use|call) (?:that|this|it)\b|\buseless\b|"
    r"\bundo that\b|(?:^|[.,!] )(?:undo|revert) (?:it|that)\b|\bplease don't(?:[.!]|$)|"
    r"\b(?:did not|didn't|doesn't) (?:help|work|fix)|\bwrong (?:approach|way|command|endpoint)|\bnot (?:the way|how)\b",
    r"作废|没用|不管用|(?:别|不要|不能|不许)再?[这那][么样]|撤销|(?:方法|做法|路子)不对",
)
PROHIBITION = either(r"\b(?:never|don't|do not|must not|shouldn't) (.+)", r"(?:不能|不要|不许|不准|禁止|别)再?(.+)")
# What the user said last is taken back.
UNDO = either(
    r"\b(?:scratch that|forget (?:that|what i said|i said)|never ?mind|ignore (?:that|what i said)|take that back)\b|"
    r"\b(?:back to|stick (?:with|to)) (?:the )?(?:first|original|old|previous|what|how)",
    r"当我没说|(?:还是|改回|换回|恢复)[按用照]?(?:最开始|一开始|原来|之前|最初|老|第一)|收回",
)
# One thing that the user asked for is taken back.
SCRAPPED = either(r"\b(?:scrap|scratch|forget|ditch|lose) the ([\w -]{2,30})(?:[,;.] ?|$)")
# Matched against the text that ends where a value starts, and the text that starts where it ends.
NEGATED_BEFORE = either(
    r"(?:\b(?:instead of|rather than|stop using|(?:don't|do not|never|no longer) (?:use|send|call|run|include|pass)|"
    r"drop|lose|ditch|remove|delete|leave out|get rid of|forget|replace|no more|used to be)|(?:,|\band|\bbut) not|^not|"
    r"\b(?:chang|switch|mov|rais|lower|bump|renam|went|reduc|increas)[^.]{0,40} from) (?:the |that |old )*[\"'`“$*]*$",
    r"(?:不要再?[用加]?|别再?[用走传加]|不再?[用走传]|不能用|不是|去掉|删掉|拿掉|停用|取消|(?:原来|之前|以前)的?是?)"
    r"(?:那个|这个)?\s*[\"“「`]?$",
)
NEGATED_AFTER = either(
    r"^[\"'`”*]*(?: \w+)? (?:is|was|are|has been|got) (?:now |being )?(?:wrong|dead|deprecated|retired|gone|removed|"
    r"no longer|out of date|outdated|obsolete|stale|replaced|the old|not (?:accepted|supported|allowed)|unsupported)",
    r"^[\"”」`]?\s*(?:[这那]一?[个列栏段项步条]|字段|接口|参数)?[^，。,]{0,4}?"
    r"(?:作废|停用|下线|废弃|弃用|不要了|不用了|不能用|不许用|别用|去掉|删掉|过时|是[旧错老]的|不再)",
)
CHANGED_TO = either(r"^\s*\S{0,2}\s*(?:改成|换成|改为|调到|调成|调整为)\s*(?P<new>[!-~]+)")
DROP = either(
    r"\b(?:remove|drop|delete|leave out|take out|get rid of|no longer (?:need|include|export)|lose|cut)\b",
    r"去掉|删掉|删除|删去|拿掉|移除|不要了|不用了|不[许准能要再][导要带留传写]",
)

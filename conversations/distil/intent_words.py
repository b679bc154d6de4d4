"""How people ask for a deposit, and how they only talk about one. Each pattern has an English and a Chinese half."""

from conversations.distil.values import either

# Only the characters that the patterns below use.
TRADITIONAL = str.maketrans(
    "剛這個為儲記錄寫變轉裝總結煉澱創調補優級訂併進刪別麼嗎後經過時裡裏樣戲歷冊複復譯幫給將們對話舊來適覺說請沒換錯漏並應該遊職專業溝",
    "刚这个为储记录写变转装总结炼淀创调补优级订并进删别么吗后经过时里里样戏历册复复译帮给将们对话旧来适觉说请没换错漏并应该游职专业沟",
)

SKILL = (
    r"skill\b(?!-| (?:tree|level|set|point|matrix|gap|check|test|assessment|issue|section|page|list|at|rollout)s?\b)"
)
ZH_SKILL = r"(?:技能|skill\b)(?!树|库|点|栏|书|中心|列表|培训|证书|大赛|考试|等级|矩阵|清单|特效|图标|冷却|伤害)"
# As the head of its phrase: 做个技能吧, but not 做个技能打卡表.
ZH_NEW_SKILL = (
    r"(?:技能|skill\b)(?=[^\u3400-\u9fff]|$|[吧了吗呗啊呀哈嘛来出给供用以方叫名好行可就并然再让这下谢留存保文不没])"
)
BOOK = r"(?:playbook|runbook|handbook|recipe|sop)\b"
A_NEW = r"(?:an?|one|another|its own|new) (?:[\w«»-]+,? ){0,3}?"
THE = r"(?:the|that|this|my|our|your|existing) (?:[^\s,]+ ){0,5}?"
CHANGE = (
    r"(?:update|fix|patch|amend|revise|edit|change|modify|refresh|correct|improve|extend|tweak|adjust|rewrite|sync|"
    r"teach|bring|rework|expand|upgrade|refine|tighten|redo|regenerate|overwrite)"
)
ZH_CHANGE = (
    r"(?:更新|修改|修正|修订|修复|完善|优化|调整|补充|同步|升级|改进|纠正|重写|刷新|迭代|覆盖|重新生成|改|update|fix)"
)

TOPIC = either(r"skill|技能|沉淀|手册", BOOK, r"^/deposit")

# The skill is what the work becomes: "as a skill", 做成技能.
CREATE_PLAINLY = either(
    r"\b(?:save|store|turn|make|package|pack|wrap|write|convert|distill?|capture|record|remember|keep|bottle|bundle|"
    r"codify|document|promote|put|h(?:ang|old) on|deposit|extract|formali[sz]e|learn|"
    r"memori[sz]e|preserve|add|file|log|bake|roll|spin|get|want|need|like|"
    rf"sav(?:ed|ing)|(?:turn|writ|mak|keep|captur|stor|packag)ing|have)\b.{{0,120}}"
    rf"\b(?:as|into|in|to) (?:{A_NEW})?{SKILL}(?<!the skill)(?<!to skill)",
    rf"\b(?:make|create|generate|build|write|draft|distill?|deposit|extract|produce|author|save|start|spin up|whip up)"
    rf"(?: up| out)? (?:(?:this|it|that|these|me|us|yourself)(?: [\w-]+){{0,2}} )?(?:{A_NEW})?{SKILL}",
    rf"\b(?:should|needs? to|ought to|deserves to|(?:this|that|it) to|(?:can|could) (?:this|that)) "
    rf"(?:be|become) {A_NEW}{SKILL}",
    r"\b(?:add|save|put|store) (?:this|that|it|these)\b.{0,20} "
    r"(?:to|in|into) (?:the |our |my )?skills(?: library| center)?\W*$",
    r"[加存收放录][到进入]技能(?:库|中心)|当[作成]?技能(?:用|存)|^(?:帮我|请)?沉淀一?下吧?[。!]?$",
    rf"\b(?:make|create|generate|write) the {SKILL}(?: now| please)?\W*$",
    rf"\bget {A_NEW}{SKILL} (?:out of|from) (?:this|that)",
    rf"\b(?:deserves|calls for) {A_NEW}{SKILL}",
    r"\bskill-?ify\b|^/deposit\b|^new skill\b|^(?:(?:ok|now|please) )*skill (?:this|that|it|please)\b",
    rf"[成为作]\s*(?:一?[个份条项套])?\s*(?:[^\s,]{{0,8}}的|新|独立|通用)?\s*(?:agent\s*)?{ZH_NEW_SKILL}",
    r"(?:新建|创建|沉淀|提炼|保存|新增|另建|另存|生成|总结|整理|封装|"
    r"[建做写存弄搞整来出进留])\s*(?:一?[个份条项套]|一?下)\s*"
    rf"(?:[^\s,]{{0,12}}的|新)?\s*{ZH_NEW_SKILL}",
    rf"(?:新建|创建|沉淀|新增|保存)\s*新?{ZH_NEW_SKILL}|技能化",
    r"(?:流程|做法|步骤|过程|这套|对话|操作|经验).{0,6}沉淀(?:一下|下来|下|吧)|沉淀一?下(?:刚才|这[个次套]|上面)",
)
# The same, with words between the verb and "skill" that may be the name of a skill to update.
CREATE = either(
    rf"\b(?:add|i want|i need|we need|i'd like|give me) {A_NEW}{SKILL} (?:for|from|out of|based on) "
    r"(?:this|that|it|what|the (?:flow|steps|above))",
    rf"(?:生成|新建|创建|沉淀|提炼|[存做]成|[存作]为|[建做写弄搞]一?个)[^,]{{0,16}}{ZH_NEW_SKILL}",
)
# A handbook is a skill only when it is meant for the assistant's later use.
HANDBOOK = either(
    rf"\b(?:remember|save|keep|store|turn|record|capture)\b.{{0,80}}\b(?:as|into) {A_NEW}{BOOK}",
    r"(?:记|存|写|沉淀|固化|整理)[成为].{0,10}(?:手册|sop)",
)
REUSE = either(r"reus|next time|from now on|\bfuture\b|\bremember\b|复用|以后|下次|今后")

UPDATE = either(
    rf"\b{CHANGE} (?:{THE}|[\w«»-]+ )?{SKILL}|\b(?:get|keep) {THE}{SKILL} (?:up to date|updated|in line)",
    r"\b(?:add|fold|merge|append|put|include|save|record|note|write|remove|drop|delete|take|work|roll|replace|reflect|"
    rf"incorporate|cut|strip|swap|apply|mention|capture|bake|push|{CHANGE})\b.{{1,120}}"
    rf"\b(?:to|into|in|from|out of) (?:{THE}|[\w«»]+-[\w«»-]+ )?{SKILL}",
    rf"\b{SKILL}(?: [\w«»-]+)? (?:needs (?:an? )?(?:updat|fix|chang|to )|should (?:also|now|say|use|mention|"
    r"be updated))",
    rf"\b(?:make|get|have) (?:sure )?{THE}{SKILL} (?:also |now |to )?(?:use|say|mention|check|include|reflect|know|ha)",
    rf"{ZH_CHANGE}[^,]{{0,30}}{ZH_SKILL}",
    rf"[加写并记存放补合添录][到进入][^,]{{0,24}}{ZH_SKILL}",
    rf"{ZH_SKILL}[^,]{{0,30}}(?:{ZH_CHANGE}|加上|加一|加个|补上|补一|去掉|删掉|删去|换[成掉]|增加|添加|移除|拿掉)",
)
# "The skill is out of date" asks for nothing until "fix it" follows.
FAULTY = either(
    rf"\b{SKILL}.{{0,40}}\b(?:out of date|outdated|stale|wrong|obsolete|missing|broken|incomplete|still|lacks|"
    r"misses)\b",
    rf"{ZH_SKILL}[^,]{{0,24}}(?:过时|过期|不对|错|旧|漏|少了|缺|失效|有问题|还是|里$|中$)",
    rf"^in {THE}{SKILL}$",
)
MEND_IT = either(
    rf"(?:^|[,.;:-] *|\b(?:please|you|so|and) )(?:{CHANGE}|add|replace|remove|drop)\b",
    rf",[^,别不没]{{0,20}}(?:{ZH_CHANGE}|补上|加上|加一|去掉|删掉|换成)(?![过了])",
)

# "Skill" stands in one clause, and the next asks for "one".
MAKE_ONE = either(r"(?:^|[,.;] *|\b(?:and|so|just|please) )(?:make|create|write) (?:me )?(?:a (?:new|fresh) )?one\W*$")
MEND_ONE = either(rf"(?:^|[,.;] *|\b(?:just|please) ){CHANGE} the (?:current|existing|old|same) one\b")

FALSE_NEGATION = either(
    r"\bhow to do (?:this|that|it)(?= as )|\b(?:don't|do not|never) forget(?: to)?|"
    r"\bwhy (?:don't (?:you|we)|not)|\b(?:how|what) about|\bif you (?:can|could)",
    r"别忘了?记?|不要忘了?记?|能不能|可不可以|不如|不妨|要不(?!要)|(?:分|类|识|特|区|级|个)别",
)
NEGATED = either(
    r"\b(?:don't|do not|dont|never|no need|not|without|stop|shouldn't|won't|needn't|instead of|rather than|"
    r"can't|cannot)"
    rf"\b(?! (?:lose|have to)).{{0,80}}(?:skill|{BOOK})",
    r"(?:不要|别|不用|不必|无需|不需要|不想|不准|不许|没必要|不能|无法|请勿|不[生存做更改沉新]).{0,40}(?:技能|"
    r"skill|沉淀|手册)",
    r"(?:技能|skill)(?![里中])[^:]{0,12}(?:不要|别|不用|不必|无需|不需要|不改|不动|就算了|就免了)",
)
QUESTION = either(
    r"^(?:(?:and|but|hey|ok|okay|also|please|(?:can|could) you) )*(?:how|what|why|when|where|who|which|is|are|was|were|"
    r"does|did|has|have (?:you|we|i)|should|do (?:you|i|we)|can (?:i|cadau|a|an|anyone|viewers?)|"
    r"would (?:it|this|that)|"
    r"will (?:it|this|that)|explain|tell me|show|describe|teach me|remind me)\b",
    r"\bhow (?:to|do|can|would|does)\b|\bwhether\b|\bwonder",
    r"(?<!不管)怎[么样](?!做的)|如何|为什么|为啥|什么是|是什么|什么时候|哪些|哪里|在哪|多久|多少|是否|是不是|"
    r"要不要|该不该|"
    r"值不值|值得.*吗|适合.*吗|适不适合|有没有|有必要|你觉得|会不会|会.*吗|[了过][吗没么]|谁|提醒我|"
    r"什么(?:区别|意思|好处|用|权限)|支持.*吗",
)
# Somebody did it, or it happened: nothing is being asked.
REPORT = either(
    r"^(?:i|we|he|she|they|someone|my \w+)(?:'ve|'ll| have| had| has)? (?:already|just|once|tried|used to|"
    r"usually|often|"
    r"will|might|may|said|told|asked|\w+ed|made|wrote|built)\b|"
    r"^(?:i'll|thanks? (?:you )?for|(?:he|she) \w+s|the (?:update|change|fix|edit))\b",
    r"\bskill (?:was|has been|got|is being) \w+ed\b|^(?:update|brief) (?:me|us)\b|\balready\W*$|\bthe word\b",
    r"(?:已经|昨天|上周|上次|之前|曾经|刚刚?)[^,的]{0,12}(?:[成建新改存做淀][过了]|技能了)|[成建新改存淀]过|"
    r"^(?:谢谢|感谢)你?\w",
    r"技能[^,]{0,6}(?:已经?|被)|技能.{0,4}(?:更新|改)[了完好]|技能(?:的时候|时|失败|报错|很|太|真|的(?:功能|"
    r"按钮|方法|教程|好处))|我自己|我?(?:打算|准备|考虑|计划)(?:改天|以后|回头|下|[把将])|改天",
    r"(?:同事|他|她|有人|老板|听|文档[里上]?)说|^[他她]们?[想要]|技能(?:更新|修改|改)[之以了]?后",
)
OTHER_ACT = either(
    r"^(?:(?:please|just|now|can you|could you) )*(?:use|run|apply|invoke|try|follow|open|list|find|search|"
    r"export|import|"
    rf"share|pause|disable|enable|archive|delete|remove|roll back|revert|restore) "
    rf"(?!.*\b(?:from|to|in|out of) the .*skill)(?:{THE}|[\w«»-]+ )?{SKILL}",
    rf"\b(?:using|with|via|according to) {THE}{SKILL}\W*$",
    rf"(?:(?<![复通可常])用|按照?|运行|执行)[^,把]{{0,16}}{ZH_SKILL}(?![里中])[^,]{{2}}",
    rf"^(?:请|帮我)?(?:删除|删掉|停用|禁用|归档|回滚|导出|导入|查看|列出|打开)[^,]{{0,16}}{ZH_SKILL}(?![里中])",
    rf"{ZH_SKILL}给?(?:删掉|删除|删了|去掉|移除|停用|回滚|归档)",
)
NOT_NOW = either(
    r"(?<!for )(?<!use )(?<!use it )\blater\b|\bbefore (?:we|i|you) (?:make|turn|save|create|update)|"
    r"\b(?:tomorrow|some ?day|eventually|afterwards|not yet|at some point)\b"
    r"(?<!for tomorrow)|\b(?:once|after|when|if) (?:it|this|that|we|i|everything)(?:'s|'re)? "
    r"(?!don't|ask|need|say|have to|come)",
    r"(?:等|回头|以后|之后|稍后|改天|明天|晚点|待会|到时候?|完了?|通了?)[^,]{0,14}再[^,]{0,12}(?:技能|skill|沉淀)|"
    r"^等(?!等|一下|下)[^。]{0,20}再|(?:如果|假如|要是|万一)[^。]{0,20}(?:技能|skill)[^。]{0,12}(?:会|吗)|"
    r"技能.{0,8}再说",
)
HOLD_OFF = either(
    r"\b(?:don't|do not) (?:actually )?do (?:it|that|anything)\b|\bnever ?mind\W*$|\bjust kidding\b|\byour opinion\b",
    r"先别动|先不要动|先不用动|只是问问|算了\W*$|开玩笑",
)
ABOUT_THE_WORDS = either(
    r"^(?:please )?(?:translate|proofread|rephrase|spell-?check)\b[^.]{0,30}:|\b(?:the (?:phrase|sentence)|if i say)\b",
    r"^(?:请|帮我)?(?:翻译|润色|校对)[^。]{0,10}:|这句话|如果我说",
)
OTHER_SENSE = either(
    r"\b(?:for|to|on|in|of) (?:my|the|our|an?|this|his|her) (?:[\w&-]+ ){0,2}?(?:character|cv|r[eé]sum[eé]|linkedin|"
    r"profile|campaign|game|rpg|hero|boss|wizard|mage|rogue|npc|"
    r"job (?:ad|posting|description))\b(?![ -]\w*(?:ing|skill))",
    r"\b(?:alexa|echo|google home|soft|life|combat|passive|ultimate|magic|communication|leadership|marketable) skill\b|"
    r"\b(?:improve|practi[cs]e|hone|sharpen|level up) (?:my|their|his|her) (?:\w+ )?skill\b(?! (?:with|so|to|from))|"
    r"\bcooldown\b",
    r"简历[里上中的][^,]{0,3}技能|到.{0,3}简历|(?:给|为)[^,]{0,10}(?:角色|英雄|法师|战士|怪物|boss|"
    r"宠物)(?!权限)|游戏[里中]|小爱|天猫精灵|小度",
    r"(?:英雄|角色|沟通|职业|专业|生活|社交|被动|主动|必杀|战斗|个人|写作|员工|面试|演讲|必备|需要|掌握|具备|.系)的?技能",
)

GIVEN_NAME = [
    either(
        r"\b(?:called|named|titled|(?:call|name) it|name:) *(«[^»]+»|[^,.;!?\n]{1,60}?(?= and | so | for |[,.;!?\n]|$))"
    ),
    either(r"(?:名字|名称|命名|取名|起名|技能名|就?叫)[就为叫做作是: ]+(«[^»]+»|[^,。;!?\n]{1,40})"),
    either(r"叫(«[^»]+»|[^,。;!?\n]{1,40})"),
    either(r"(«[^»]+») *的?(?:技能|skill)"),
    either(r"(?:技能|skill)[ :]*(«[^»]+»)"),
]
TARGET_NAME = [
    either(r"(«[^»]+») *(?:这个|那个)? *(?:技能|skill)"),
    either(r"(?:技能|skill)[ :]*(?:called |named )?(«[^»]+»)"),
    either(rf"\b{CHANGE} (?:the )?skill:? (?:called |named )?(?!to |with |so |for |from |and |acc|now|please)"
           r"(.{1,60}?)(?= with | to | so | from |[.!?]?$)"),
    either(rf"{ZH_CHANGE}一?下?技能[ :]*(?![里中的吧]|一下)([^,。]{{1,40}})"),
    either(rf".*\b(?:the|my|our|to|into|in|from|{CHANGE}) ((?:[^\s,]+ ){{0,5}}?)skill\b"),
    either(rf"(?:.*[到进把给在将从]|.*[加写并记存]入|.*?{ZH_CHANGE}|^)([^,]{{0,30}}?)(?:技能|(?<![a-z] )skill\b)"),
]  # fmt: skip
# Words around a name that are no part of it.
NAME_PADDING = either(
    r"^(?:(?:the|that|this|my|our|existing|old|same|current|original)\b *)+",
    r"^(?:\s|一?下|原来的?|原有的?|现有的?|已有的?|之前的?|刚才的?|旧的?|我们?的|这个|那个|该)+",
    r"(?:\s|这个|那个|的|吧|就行|好了)+$",
)

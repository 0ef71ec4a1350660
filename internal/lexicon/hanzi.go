package lexicon

import (
	"strings"
	"sync"
)

// hanziPairs gives the simplified form of each traditional character that the
// word files use in either form, after the Unicode Han Database. One entry then serves both scripts.
const hanziPairs = "" +
	"丟丢 並并 佇伫 併并 係系 倉仓 個个 備备 傢家 傳传 傾倾 價价 優优 儲储 兌兑 兩两 冊册 別别 刪删 則则 創创 動动 匯汇 區区 " +
	"員员 問问 啟启 單单 嗎吗 噹当 國国 圖图 執执 夾夹 實实 寫写 將将 專专 尋寻 對对 帳帐 幣币 幫帮 幺么 庫库 廠厂 廢废 彙汇 " +
	"後后 復复 徹彻 愛爱 態态 憑凭 應应 戶户 捨舍 換换 搶抢 摺折 擇择 據据 數数 於于 時时 曆历 會会 條条 棄弃 業业 標标 樣样 " +
	"機机 檢检 權权 歷历 毀毁 準准 濾滤 為为 無无 狀状 獲获 獻献 現现 產产 當当 發发 盤盘 確确 碼码 禮礼 稱称 積积 穫获 篩筛 " +
	"簍篓 簡简 簽签 紀纪 約约 紅红 紋纹 納纳 紙纸 級级 細细 終终 組组 結结 統统 綁绑 維维 網网 編编 總总 織织 繫系 繳缴 繼继 " +
	"續续 臨临 舊旧 薦荐 藉借 處处 號号 衕同 裝装 製制 複复 覆复 規规 視视 訂订 計计 訊讯 記记 訪访 設设 註注 詞词 詢询 試试 " +
	"話话 詳详 誌志 認认 語语 說说 請请 證证 識识 變变 貨货 買买 費费 資资 賞赏 賣卖 賬账 購购 贈赠 贊赞 蹤踪 車车 較较 載载 " +
	"輪轮 輯辑 輸输 轉转 迴回 連连 進进 過过 遞递 選选 還还 郵邮 釋释 銀银 銷销 鋪铺 錄录 錢钱 錶表 鍵键 鎖锁 鏈链 鑰钥 長长 " +
	"閉闭 開开 間间 閤合 閱阅 關关 陸陆 隊队 階阶 險险 隱隐 雙双 電电 頁页 項项 須须 預预 題题 額额 願愿 類类 顯显 馬马 驗验 " +
	"驟骤 體体 髮发 鬚须 麵面 麼么 麽么 點点 齣出 "

var simplifiedForms = sync.OnceValue(func() map[rune]rune {
	forms := map[rune]rune{}
	for pair := range strings.FieldsSeq(hanziPairs) {
		characters := []rune(pair)
		forms[characters[0]] = characters[1]
	}
	return forms
})

func simplified(r rune) rune {
	if form, differs := simplifiedForms()[r]; differs {
		return form
	}
	return r
}

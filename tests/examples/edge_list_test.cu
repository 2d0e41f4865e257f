#include "edge_list.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <sstream>
#include <string>
#include <vector>

#include "read_text.hpp"

namespace {

using namespace std::string_literals;

struct reading {
  std::string edges;  // sorted, as in "a>b b>c*2", with the weights that are not 1
  std::string notes;
  std::string refusal;
};

reading read(const std::string& text, const edge_list::options& given = {}) {
  reading found;
  std::vector<std::string> edges;
  testing::internal::CaptureStderr();
  try {
    const graph links = read_text(text, given);
    for (std::size_t target = 0; target < links.names.size(); ++target) {
      for (auto edge = links.offsets[target]; edge < links.offsets[target + 1]; ++edge) {
        std::ostringstream spelt;
        spelt << links.names[links.sources[edge]] << '>' << links.names[target];
        if (links.weights[edge] != 1) spelt << '*' << links.weights[edge];
        edges.push_back(spelt.str());
      }
    }
  } catch (const std::exception& failure) {
    found.refusal = failure.what();
  }
  found.notes = testing::internal::GetCapturedStderr();
  std::sort(edges.begin(), edges.end());
  for (const std::string& edge : edges) found.edges += (found.edges.empty() ? "" : " ") + edge;
  return found;
}

// With no `note`, there must be none.
void expect_edges(const std::string& text, const char* edges, const char* note = nullptr,
                  const edge_list::options& given = {}) {
  const reading found = read(text, given);
  EXPECT_EQ(found.edges, edges) << text << '\n' << found.refusal;
  EXPECT_TRUE(note == nullptr ? found.notes.empty() : edge_list::has(found.notes, note)) << text << '\n' << found.notes;
}

void expect_refusal(const std::string& text, const char* why) {
  const reading found = read(text);
  EXPECT_TRUE(edge_list::has(found.refusal, why)) << text << '\n' << found.refusal << found.edges;
}

const char* const ring = "1>2 2>3 3>1";
const char* const banner = "%%MatrixMarket matrix coordinate ";

TEST(EdgeList, ReadsAFileAsPeopleSaveIt) {
  const graph links = read_text(
      "\xEF\xBB\xBF"
      "a\tb\r\n\r\n# a remark\r\n  c   b \r\nb a");
  EXPECT_EQ(links.names, (std::vector<std::string>{"a", "b", "c"}));
  EXPECT_EQ(links.offsets, (std::vector<long long>{0, 1, 3, 3}));
  EXPECT_EQ(links.sources, (std::vector{1, 0, 2}));
}

TEST(EdgeList, TakesEachSeparatorAndComment) {
  for (const char* text :
       {"1, 2\n2, 3\n3, 1\n", "1,2\n2,3\n3,1", "1;2\n2 ; 3\n3;1", "1,\t2\n2,\t3\n3,\t1", "1\t\t2\n2 3\n 3\t1\t",
        "1 2\r2 3\r3 1\r", "\"1\",\"2\"\n2,3\n3,1", ",1,2,\n,,,\n,2,3,\n,3,1,", "% a remark\n1 2\n%\n2 3\n%% more\n3 1",
        "% two\n1 2\n2 3\n3 1", "# a, b\n1,2\n2,3\n3,1", "1 2 # a remark\n2 3 % another\n3 1 #third"}) {
    expect_edges(text, ring);
  }
  expect_edges("1,2\n#N/A,2\n2,3\n3,1", ring, "line 2: '#N/A,2' is taken as a comment");
  expect_edges("%source target\n1 2\n2 3\n3 1", ring, "line 1: '%source target' is taken as a comment");
}

TEST(EdgeList, KeepsNamesWhole) {
  expect_edges("New York,Los Angeles\nBoston,New York", "Boston>New York New York>Los Angeles");
  expect_edges("Node 1,Node 2\nNode 2,Node 1", "Node 1>Node 2 Node 2>Node 1");
  expect_edges("Doe, J\tRoe, K\nRoe, K\tPoe", "Doe, J>Roe, K Roe, K>Poe");
  expect_edges("\"Doe, J\",\"a \"\"b\"\"\"\nc,\"Doe, J\"", "Doe, J>a \"b\" c>Doe, J");
  expect_edges("\"a b\" c\nc \"a b\"", "\"a b\">c c>\"a b\"");
}

// Release 0.1 read each of these rightly.
TEST(EdgeList, TakesAnyNamesBetweenBlanks) {
  expect_edges("0,0 0,1\n0,1 1,1", "0,0>0,1 0,1>1,1");
  expect_edges("Doe,J Roe,K\nRoe,K Poe\nPoe Loe", "Doe,J>Roe,K Poe>Loe Roe,K>Poe");
  expect_edges("Paris,_Texas\tUSA\nUSA\ta;b,c", "Paris,_Texas>USA USA>a;b,c");
  expect_edges("%C3%89ire Bede\nBede #tag\nBede #", "%C3%89ire>Bede Bede># Bede>#tag");
  expect_edges("%a %b\n%b c", "%a>%b %b>c");
  expect_edges("a b\nc d", "a>b c>d", "If it is a header, pass --header");
  expect_edges("source target\nsource a\na target", "a>target source>a source>target", "its names recur");
  expect_edges("root 1\n1 2", "1>2 root>1", "'root' is taken as a node");
  expect_edges("\"Heroes\" Heroes\nHeroes b", "\"Heroes\">Heroes Heroes>b", "are taken as two nodes");
  expect_edges("Oslo Rome\nRome oslo.", "Oslo>Rome Rome>oslo.", "'oslo.' and 'Oslo' are taken as two nodes");
  expect_edges("1 01\n01 0", "01>0 1>01", "'01' and '1' are taken as two nodes");
}

TEST(EdgeList, FindsAHeader) {
  for (const char* text :
       {"source target\n1 2\n2 3\n3 1", "a b\n1 2\n2 3\n3 1", "u,v\n1,2\n2,3\n3,1", "A small graph\n1,2\n2,3\n3,1",
        "Target;Source\n2;1\n3;2\n1;3", "From Node\tTo Node\n1\t2\n2\t3\n3\t1", ",src,dst\n0,1,2\n1,2,3\n2,3,1",
        "\tsrc\tdst\n0\t1\t2\n1\t2\t3\n2\t3\t1", "id,a,b\n7,1,2\n8,2,3\n9,3,1",
        "My graph\nsource target\n1 2\n2 3\n3 1", "from,to\n1,2\nfrom,to\n2,3\n3,1"}) {
    expect_edges(text, ring, "is taken as a header");
  }
  expect_edges("source target\na b\nb c", "a>b b>c", "line 1: 'source target' is taken as a header");
  expect_edges("source,target\nsource,a b", "source>a b", "is taken as a header");
  expect_edges("user friend\na b", "a>b", "is taken as a header", {.has_header = true});
  expect_edges("a b\n1 2", "1>2 a>b", nullptr, {.has_header = false});
  expect_edges("3 2\n1 2\n2 3", "1>2 2>3 3>2", "If it is a header, pass --header");
}

TEST(EdgeList, TakesNoOtherColumnsForTheEnds) {
  for (const char* text :
       {"node,neighbor,distance\n1,2,2\n2,3,1", "name,friend,since\nann,bob,2001", "id,parent,year\n1,2,2001\n2,3,2005",
        "u,v,start,end\n1,2,100,200", "user item from to\n1 2 2001 2002"}) {
    expect_refusal(text, "it is unclear which columns are the ends");
  }
  expect_edges("start,end,source,target\n100,200,1,2", "1>2", "the column 'start' is ignored");
  expect_edges("date,from,to,kind\n2001,1,2,x", "1>2", "the column 'date' is ignored");
  expect_edges("id,a,b\n1,1,2\n2,2,3\n3,3,1", ring, "the column 'id' is ignored");
}

TEST(EdgeList, TakesWeights) {
  for (const char* text :
       {"1 2 0.5\n2 1 3", "1,2,.5\n2,1,3e0", "1;2;0,5\n2;1;3", "1\t2\t0,5\n2\t1\t3,0", "1 2\t0.5\n2 1\t+3",
        "u v w\n1 2 0.5\n2 1 3", "Weight,Source,Target,Label\n0.5,1,2,x\n3,2,1,"}) {
    expect_edges(text, "1>2*0.5 2>1*3", "is taken as weights");
  }
  expect_edges("who whom weight\na b 2", "a>b*2", "is taken as a header");
  expect_edges("source,target,time\n1,2,1700000000", "1>2", "the column 'time' is ignored");
  expect_edges("1 2 -1 1700000000\n2 3 {}\n3 1", ring, nullptr, {.unweighted = true});
}

TEST(EdgeList, LeadsBothWaysOnlyIfToldTo) {
  expect_edges("% sym unweighted\n1 2", "1>2", "pass --undirected");
  expect_edges("# Undirected graph\n1 2\n2 2", "1>2 2>1 2>2", nullptr, {.undirected = true});
}

TEST(EdgeList, SaysWhyAFileIsAmbiguous) {
  expect_refusal("New York,Boston", "line 1: either blanks or ',' may part the names");
  expect_edges("New York,Boston", "New York>Boston", nullptr, {.separator = ','});
  expect_edges("New York,Boston", "New>York,Boston", nullptr, {.separator = edge_list::any_blanks});
  expect_refusal("1, 2\n2 3\n3 1", "line 1: '1,' suggests two kinds of separator");
  expect_refusal("1 2 1 1700000000", "which of these 4 columns");
  expect_refusal("1 2 1700000000", "may hold times");
  expect_refusal("1;2;0,5\n2;1;1.200", "line 2: the weight '1.200' is among some with points and some with commas");
  expect_refusal("1;2;1,500", "decimals or thousands");
  expect_refusal("1 2 1\n2 1 -1", "line 2: the weight '-1' is negative");
  expect_refusal("3 3 2\n1 2 1\n2 3 1", "the sizes of a matrix");
  expect_refusal("1 2\nsource target\n3 4", "line 1: this may be an edge, or a title");
  expect_refusal("from to\n1 5 6", "the header has 2 columns, but the next line has 3");
  expect_refusal("% bip unweighted\n1 1", "bipartite");
}

TEST(EdgeList, NamesWhatIsWrong) {
  expect_refusal("a b\nc\n", "line 2: an edge here is two names, but this is 'c'");
  expect_refusal("1 2\r\n2 3 4\r\n", "line 2: an edge here is two names, but");
  expect_refusal("1,2\n2,3\n3 1", "line 3: an edge here is two names, but");
  expect_refusal("1,2,5\n2,,5", "line 2: an edge here is two names and a weight");
  expect_refusal("a b c", "the weight 'c' is not a number");
  expect_refusal("1 2 1\n1 2 nan", "the weight 'nan' is not a number");
  expect_refusal("a\0 \0b\0"s, "UTF-8");
  for (const char* text : {"", "\n", "% nothing", "source,target\n"}) expect_refusal(text, "has no edges");
  try {
    read_edge_list("/");
    ADD_FAILURE();
  } catch (const std::exception& failure) {
    EXPECT_STREQ(failure.what(), "cannot read /: Is a directory");
  }
}

TEST(MatrixMarket, IsRead) {
  expect_edges(banner + "pattern general\n% a remark\n3 3 3\n1 2\n2 3\n3 1\n"s, ring, "from its row to its column");
  expect_edges(banner + "real symmetric\n2 2 2\n2 1 0.5\n2 2 3\n"s, "1>2*0.5 2>1*0.5 2>2*3");
  expect_edges("%MatrixMarket MATRIX Coordinate Pattern Symmetric\r\n2 2 1\r\n2 1", "1>2 2>1");
  expect_edges(banner + "complex hermitian\n2 2 1\n2 1 1 -1"s, "1>2 2>1", nullptr, {.unweighted = true});
  EXPECT_EQ(read_text(banner + "pattern symmetric\n3 3 1\n3 1"s).names, (std::vector<std::string>{"1", "2", "3"}));
}

TEST(MatrixMarket, NamesWhatIsWrong) {
  expect_refusal("%%MatrixMarket matrix array real general\n1 1\n1", "a graph's banner is like");
  expect_refusal(banner + "pattern general\n"s, "must follow");
  expect_refusal(banner + "pattern general\n2 3 1\n1 2"s, "not square");
  expect_refusal(banner + "pattern general\n2 2 2\n1 2"s, "promises 2 entries, but 1 follow");
  expect_refusal(banner + "pattern general\n2 2 1\n0 1"s, "line 3: '0' is not a whole number from 1 to 2");
  expect_refusal(banner + "pattern general\n2000000000 2000000000 1\n1 2"s, "from 1 to 4194306");
  expect_refusal(banner + "pattern symmetric\n2 2 2\n1 2\n2 1"s, "lists one triangle");
  expect_refusal(banner + "real general\n2 2 1\n1 2"s, "a real entry is 3 numbers");
  expect_refusal(banner + "real skew-symmetric\n2 2 1\n2 1 1"s, "pass --unweighted");
}

}  // namespace

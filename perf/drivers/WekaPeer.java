import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;
import weka.classifiers.Classifier;
import weka.classifiers.RandomizableIteratedSingleClassifierEnhancer;
import weka.classifiers.meta.AdaBoostM1;
import weka.classifiers.meta.Bagging;
import weka.classifiers.meta.RandomCommittee;
import weka.classifiers.trees.RandomTree;
import weka.core.Attribute;
import weka.core.FastVector;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Version;

/** The driver for Weka 3.6. measure.py describes the exchange. */
public class WekaPeer {
    private static final Map<String, String> settings = new HashMap<>();

    public static void main(String[] arguments) throws Exception {
        for (String argument : arguments) {
            String[] pair = argument.split("=", 2);
            settings.put(pair[0], pair[1]);
        }
        Instances rows = read();
        int nTrain = number("n_train");
        System.out.println("Weka " + Version.VERSION + " on Java " + Runtime.version().feature());
        for (Scanner requests = new Scanner(System.in); requests.hasNextInt(); ) {
            for (String key : new String[] {"seed", "n_rows", "members", "subspaces"}) {
                settings.put(key, requests.next());
            }
            Instances train = new Instances(rows, 0, number("n_rows"));
            ByteBuffer scores = ByteBuffer.allocate(8 * (rows.numInstances() - nTrain));
            scores.order(ByteOrder.nativeOrder());
            Classifier ensemble = makeEnsemble();
            double start = cpuSeconds();
            ensemble.buildClassifier(train);
            double fitted = cpuSeconds();
            for (int row = nTrain; row < rows.numInstances(); row++) {
                double[] shares = ensemble.distributionForInstance(rows.instance(row));
                // Boosting's probabilities round to 1; their log-odds are the vote margin.
                double margin = Math.log(shares[1]) - Math.log(shares[0]);
                scores.putDouble(ensemble instanceof AdaBoostM1 ? margin : shares[1]);
            }
            double end = cpuSeconds();
            Files.write(Path.of(settings.get("scores")), scores.array());
            System.out.println((fitted - start) + " " + (end - fitted));
        }
    }

    private static Classifier makeEnsemble() {
        RandomTree tree = new RandomTree();
        tree.setKValue(number("n_drawn"));
        tree.setMinNum(number("min_split") / 2.0);
        RandomizableIteratedSingleClassifierEnhancer ensemble =
                settings.get("method").equals("adaboost_m1") ? new AdaBoostM1()
                : number("bootstrap") == 1 ? new Bagging() : new RandomCommittee();
        ensemble.setClassifier(tree);
        ensemble.setNumIterations(number("members"));
        ensemble.setSeed(number("seed"));
        return ensemble;
    }

    private static Instances read() throws Exception {
        FastVector attributes = new FastVector();
        for (String levels : (settings.get("levels") + ",2").split(",")) {
            FastVector labels = new FastVector();
            while (labels.size() < Integer.parseInt(levels)) {
                labels.addElement("level" + labels.size());
            }
            String name = "column" + attributes.size();
            attributes.addElement(
                    labels.size() == 0 ? new Attribute(name) : new Attribute(name, labels));
        }
        Instances rows = new Instances("rows", attributes, 0);
        rows.setClassIndex(attributes.size() - 1);
        byte[] bytes = Files.readAllBytes(Path.of(settings.get("data")));
        DoubleBuffer cells = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asDoubleBuffer();
        while (cells.hasRemaining()) {
            double[] row = new double[attributes.size()];
            cells.get(row);
            rows.add(new Instance(1, row));
        }
        return rows;
    }

    private static int number(String key) {
        return Integer.parseInt(settings.get(key));
    }

    /** This thread's alone, so that compiling and collecting garbage are not charged to Weka. */
    private static double cpuSeconds() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9;
    }
}
